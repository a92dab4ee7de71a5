package web

// Routes lists each route as its method and pattern.
func Routes() (list []string) {
	for _, r := range new(server).routes() {
		list = append(list, r.method+" "+r.path)
	}
	return list
}

// The two directions of the request form.
var FormOfRequest, RequestOfForm = formOfRequest, requestOfForm
