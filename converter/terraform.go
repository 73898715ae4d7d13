package converter

import (
	"fmt"
	"strconv"
	"strings"
)

type terraformState struct {
	Version   int
	Resources []terraformResource
}

type terraformResource struct {
	Module, Mode, Type, Name, Provider string
	Instances                          []terraformInstance
}

type terraformInstance struct {
	// Key is a number under count, and a string under for_each.
	Key             any `json:"index_key"`
	Status, Deposed string
	Attributes      attributes
	Sensitive       [][]pathStep `json:"sensitive_attributes"`
}

// pathStep holds an attribute's name, or an object whose "value" is an index or a map key.
type pathStep struct{ Value any }

func parseTerraform(text []byte) (*state, error) {
	var file terraformState
	if err := decode(text, &file); err != nil {
		return nil, err
	}
	if file.Version != 4 {
		return nil, fmt.Errorf("is Terraform state of version %d; only version 4, written since Terraform 0.12, can be read", file.Version)
	}
	old := &state{}
	for _, resource := range file.Resources {
		for _, instance := range resource.Instances {
			old.entries = append(old.entries, resource.entry(instance))
		}
	}
	return old, nil
}

func (r terraformResource) entry(instance terraformInstance) entry {
	for _, path := range instance.Sensitive {
		blank(map[string]any(instance.Attributes), path)
	}
	index := indexSuffix(instance.Key)
	e := entry{
		address: r.address() + index,
		name:    strings.ReplaceAll("."+r.Module, ".module.", ".") + "." + r.Name + index,
		typ:     r.Type, id: instance.Attributes.text("id"), provider: r.Provider, attributes: instance.Attributes,
	}
	e.release = "terraform state rm " + shellWord(e.address)
	switch {
	case r.Mode != "managed":
		e.unfit = readOnly
	case instance.Deposed != "":
		e.address += " (deposed " + instance.Deposed + ")"
		e.unfit = "Left over from a replacement. Let `terraform apply` delete it first, or releasing its successor forgets it too"
	case instance.Status == "tainted":
		e.tainted = "Tainted. If it is sound, run `terraform untaint` and pull the state again"
	}
	return e
}

func (r terraformResource) address() string {
	address := r.Type + "." + r.Name
	if r.Mode != "managed" {
		address = r.Mode + "." + address
	}
	if r.Module != "" {
		address = r.Module + "." + address
	}
	return address
}

// templateMarks would start an interpolation in an HCL string.
var templateMarks = strings.NewReplacer("${", "$${", "%{", "%%{")

func indexSuffix(key any) string {
	switch key := key.(type) {
	case string:
		return "[" + templateMarks.Replace(strconv.Quote(key)) + "]"
	case float64:
		return fmt.Sprintf("[%.0f]", key)
	}
	return ""
}

// blank returns value with what is at path removed, editing it in place.
func blank(value any, path []pathStep) any {
	if len(path) == 0 {
		return nil
	}
	key := path[0].Value
	if index, ok := key.(map[string]any); ok {
		key = index["value"]
	}
	switch container := value.(type) {
	case map[string]any:
		if name, ok := key.(string); ok && container[name] != nil {
			container[name] = blank(container[name], path[1:])
		}
	case []any:
		// A set's element is addressed by its value, so there the path is applied to all of them.
		position, ordered := key.(float64)
		for i := range container {
			if !ordered || i == int(position) {
				container[i] = blank(container[i], path[1:])
			}
		}
	}
	return value
}
