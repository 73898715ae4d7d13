package redact

import (
	"encoding/base64"
	"errors"
	"io"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEncodedFormsAreHidden(t *testing.T) {
	const secret = `pa"ss w&rd/密`
	twice := func(s string) string { return url.QueryEscape(url.QueryEscape(s)) }
	for _, form := range []string{
		secret, `PA"SS W&RD/密`, `pa\"ss w\u0026rd/密`, twice(secret), twice(`pa\"ss w\u0026rd/密`),
		twice(base64.RawStdEncoding.EncodeToString([]byte(secret))),
	} {
		assert.Equal(t, "x=[secret];", New(secret).Text("x="+form+";"), form)
	}
}

func TestShortSecretsCountOnlyAsWords(t *testing.T) {
	r := New("3", "")
	assert.Equal(t, "c-13f ([secret] -> 35)", r.Text("c-13f (3 -> 35)"))
	assert.True(t, r.Reveals("3"))
	assert.False(t, r.Reveals("c-13f"))
}

func TestErrorsKeepTheirCause(t *testing.T) {
	err := New("hunter2").Error(errors.Join(errors.New("hunter2"), io.EOF))
	assert.EqualError(t, err, "[secret]\nEOF")
	assert.ErrorIs(t, err, io.EOF)
}
