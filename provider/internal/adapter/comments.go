package adapter

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"reflect"
	"strings"
)

// comments holds doc comments by "Type" and "Type.Field". They are the schema's descriptions, so each is written once,
// beside what it describes.
type comments map[string]string

func readComments(sources ...fs.FS) (comments, error) {
	all := comments{}
	for _, source := range sources {
		names, err := fs.Glob(source, "*.go")
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			text, err := fs.ReadFile(source, name)
			if err != nil {
				return nil, err
			}
			file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ParseComments|parser.SkipObjectResolution)
			if err != nil {
				return nil, err
			}
			all.collect(file)
		}
	}
	return all, nil
}

func (c comments) collect(file *ast.File) {
	oneLine := func(doc *ast.CommentGroup) string { return strings.Join(strings.Fields(doc.Text()), " ") }
	for _, decl := range file.Decls {
		group, ok := decl.(*ast.GenDecl)
		if !ok || group.Tok != token.TYPE {
			continue
		}
		for _, spec := range group.Specs {
			declared := spec.(*ast.TypeSpec)
			c[declared.Name.Name] = oneLine(group.Doc)
			if declared.Doc != nil {
				c[declared.Name.Name] = oneLine(declared.Doc)
			}
			if structure, ok := declared.Type.(*ast.StructType); ok {
				for _, field := range structure.Fields.List {
					for _, name := range field.Names {
						c[declared.Name.Name+"."+name.Name] = oneLine(field.Doc)
					}
				}
			}
		}
	}
}

// ofType turns "Disk is a cloud disk." into "A cloud disk."
func (c comments) ofType(name string) string {
	text := strings.TrimPrefix(c[name], name+" ")
	text = strings.TrimPrefix(strings.TrimPrefix(text, "is "), "are ")
	if text == "" {
		return ""
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

func (c comments) ofProperty(owner reflect.Type, property string) string {
	for _, field := range reflect.VisibleFields(owner) {
		if name, _, _ := strings.Cut(field.Tag.Get("pulumi"), ","); name == property {
			declaring := owner
			if depth := len(field.Index) - 1; depth > 0 {
				declaring = owner.FieldByIndex(field.Index[:depth]).Type
			}
			return c[declaring.Name()+"."+field.Name]
		}
	}
	return ""
}
