package sheet

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Encoding is a code page, for a menu.
type Encoding struct{ Name, Label string }

// Encodings are the usual values of [Options.Encoding]. Any name that a browser knows will do.
var Encodings = []Encoding{
	{"windows-1252", "Western European (Windows)"},
	{"macintosh", "Western European (Mac)"},
	{"windows-1250", "Central European"},
	{"windows-1251", "Cyrillic"},
	{"windows-1253", "Greek"},
	{"windows-1254", "Turkish"},
	{"windows-1255", "Hebrew"},
	{"windows-1256", "Arabic"},
	{"windows-1257", "Baltic"},
	{"windows-1258", "Vietnamese"},
	{"windows-874", "Thai"},
	{"gb18030", "Chinese, simplified"},
	{"big5", "Chinese, traditional"},
	{"shift_jis", "Japanese"},
	{"euc-kr", "Korean"},
	{"utf-16le", "UTF-16 without a mark"},
}

const notUnicode = "the text is not UTF-8, and could be in any old code page: " +
	"save it as UTF-8, or name its encoding"

// newDecoder follows a byte order mark, or else the named encoding. With neither it changes nothing.
func newDecoder(file, name string) (transform.Transformer, error) {
	if name == "" {
		return unicode.BOMOverride(transform.Nop), nil
	}
	named, err := htmlindex.Get(name)
	if err != nil {
		return nil, &Error{File: file, Cause: fmt.Sprintf("%q is not a known encoding: try windows-1252, macintosh or shift_jis", name)}
	}
	return unicode.BOMOverride(named.NewDecoder()), nil
}

// decode gives a file's text, with every line ended by "\n".
func decode(file string, data []byte, encodingName string) (string, error) {
	decoder, err := newDecoder(file, encodingName)
	if err != nil {
		return "", err
	}
	decoded, _, err := transform.Bytes(transform.Chain(decoder, encoding.UTF8Validator), data)
	text := unixLines(string(decoded))
	if err != nil {
		return "", &Error{File: file, Row: strings.Count(text, "\n") + 1, Cause: notUnicode, NeedsEncoding: true}
	}
	if strings.Count(text, "\x00") > len(text)/4 {
		return "", &Error{File: file, NeedsEncoding: true,
			Cause: "the file is not UTF-8 text: save it as CSV in UTF-8, or name its encoding, which may be utf-16le"}
	}
	if !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return text, nil
}

func unixLines(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// otherFormats are files that people drop in by mistake, by their first bytes.
var otherFormats = []struct{ magic, name string }{
	{"%PDF-", "a PDF"},
	{"\xD0\xCF\x11\xE0", "an old or password-protected Office file"},
	{"\x89PNG", "an image"},
	{"\xFF\xD8\xFF", "an image"},
	{"\x1F\x8B", "a compressed archive"},
	{`{\rtf`, "a word processor's document"},
	{"SQLite format 3", "a database"},
}

// readBytes reads a whole file, unless it is too large or plainly no table.
func readBytes(file string, r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxFileSize+1))
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", file, err)
	}
	if len(data) > MaxFileSize {
		return nil, &Error{File: file, Cause: "the file is past the limit of 64 MiB"}
	}
	for _, format := range otherFormats {
		if bytes.HasPrefix(data, []byte(format.magic)) {
			return nil, &Error{File: file, Cause: "this is " + format.name + ", not a table: save the table as CSV or xlsx"}
		}
	}
	return data, nil
}
