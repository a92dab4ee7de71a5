package web

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"path"

	"github.com/labstack/echo/v4"
)

//go:embed assets
var assetFiles embed.FS

// asset is a file whose address changes with its content, so that browsers may keep it for good.
type asset struct {
	name, contentType string
	data              []byte
}

var (
	styleSheet = bundle("assets/css/*.css", "text/css; charset=utf-8")
	script     = bundle("assets/js/*.js", "text/javascript; charset=utf-8")
	logo       = bundle("assets/icon.svg", "image/svg+xml")
)

// bundle joins the files that match a pattern, in order of name.
func bundle(pattern, contentType string) asset {
	names, err := fs.Glob(assetFiles, pattern)
	if err != nil {
		panic(err)
	}
	var data []byte
	for _, name := range names {
		file, err := assetFiles.ReadFile(name)
		if err != nil {
			panic(err)
		}
		data = append(data, file...)
	}
	sum := sha256.Sum256(data)
	return asset{fmt.Sprintf("termwise-%x%s", sum[:6], path.Ext(pattern)), contentType, data}
}

func (a asset) path() string { return "/assets/" + a.name }

func serveAsset(c echo.Context) error {
	for _, a := range []asset{styleSheet, script, logo} {
		if a.name == c.Param("name") {
			c.Response().Header().Set("Cache-Control", "public, max-age=31536000, immutable")
			return c.Blob(http.StatusOK, a.contentType, a.data)
		}
	}
	return echo.ErrNotFound
}
