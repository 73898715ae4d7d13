package aws

import (
	"io"
	"net/http"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
)

// plainBodies hides the WriteTo method of the SDK's request bodies.
//
// The SDK closes a body as soon as the reply's headers arrive, and WriteTo then returns io.EOF as an error. If net/http
// has yet to check the body for surplus bytes, it takes that for a failed write and drops the connection under the
// reply. A purchase that succeeded would end as unclear. Read reports the same end as a plain end.
type plainBodies struct{ sdk.HTTPClient }

func (c plainBodies) Do(request *http.Request) (*http.Response, error) {
	if request.Body != nil && request.Body != http.NoBody {
		request.Body = struct{ io.ReadCloser }{request.Body}
	}
	return c.HTTPClient.Do(request)
}
