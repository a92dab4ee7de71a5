package plan

import _ "embed" // for the schema

// Schema is the JSON Schema of a [Schedule].
//
//go:embed schedule.schema.json
var Schema []byte
