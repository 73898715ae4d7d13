// Data clusters and the machines around them, on Alibaba Cloud, AWS and Google Cloud.
package clusters
