package main

import (
	"fmt"

	"termwise/bench/rig"
)

const password = "maple kettle orbit"

func (w *walk) everyRoute() {
	w.arrive()
	w.importCatalog()
	w.browse()
	w.savePlan()
	w.usePlan()
	w.enterRecord()
	w.share()
	w.forecast()
	w.callAPI()
	w.editCatalog()
	w.leave()
}

func (w *walk) arrive() {
	w.ids[":asset"] = w.find(w.vary("/", "", []string{""}), `/assets/([\w-]+\.css)`)
	w.open("/healthz", "/assets/:asset", "/template/csv", "/template/xlsx", "/schema/schedule.json", "/sign-in", "/sign-up", "/setup/:ticket")
	w.post(search, "/demo")
	w.post(search, "/typed", "courses", "CS 101\nCS 102: CS 101\nCS 201: CS 102", "per_term", "2")
	w.post(job, "/sign-up", "username", "student", "password", password)
	w.post(page, "/sign-out")
	w.post(job, "/setup/:ticket", "username", "registrar", "password", password)
	w.post(page, "/sign-out")
	w.post(job, "/sign-in", "username", "registrar", "password", password)
	w.resend("POST /account/name", rig.Form("name", "Registrar"))
	w.open("/account")
}

func (w *walk) upload() rig.Body {
	return rig.Files("courses.csv", w.courses, "programs.csv", w.programs)
}

func settings(limit string) []string {
	return []string{"season", "Fall", "season", "Spring", "cap", limit, "ranked", "A B C D", "pass", "P", "fail", "F", "pass_mark", "50"}
}

func (w *walk) importCatalog() {
	w.ids[":import"] = w.once(job, "POST /imports", w.upload()).id()
	w.open("/imports/:import", "/imports/:import?tab=rules", "/imports/:import?tab=columns", "/imports/:import?tab=settings")
	w.ids[":import"] = w.post(job, "/imports/:import/columns").id()
	w.ids[":import"] = w.post(job, "/imports/:import/settings", settings("18")...).id()
	w.ids[":import"] = w.post(job, "/imports/:import/rule", "code", w.codes[0], "rule", "permission of the instructor").id()
	w.ids[":import"] = w.post(job, "/imports/:import/missing", "add", "false").id()
	w.ids[":catalog"] = w.post(job, "/imports/:import/confirm", "name", "Bench").id()
}

func (w *walk) browse() {
	const catalog = "/catalogs/:catalog"
	w.vary(catalog, "?q=", w.words)
	w.vary(catalog, "?subject=", w.subjects)
	w.vary(catalog+"/course", "?code=", w.codes)
	w.vary(catalog+"/graph", "?course=", w.codes)
	w.vary(catalog+"/graph", "?part=subject%3A", w.subjects)
	w.vary(catalog+"/metrics", "?part=subject%3A", w.subjects)
	for _, rest := range []string{"", "/layers", "/findings", "/programs", "/manage", "/plan", "/graph", "/metrics", "/demand"} {
		w.open(catalog + rest)
	}
	w.fetch(search, catalog+"/orderings")
	w.fetch(search, catalog+"/health")
	w.fetch(job, catalog+"/export/csv")
	w.fetch(job, catalog+"/export/xlsx")
	w.post(page, catalog+"/publish")
}

func (w *walk) degreeForm() []string {
	if len(w.degree.Programs) > 0 {
		return []string{"programs", w.degree.Programs[0]}
	}
	return []string{"goal", w.degree.Goal}
}

func (w *walk) savePlan() {
	w.ids[":result"] = w.post(search, "/catalogs/:catalog/plan", w.degreeForm()...).id()
	w.ids[":plan"], w.revision = w.post(page, "/results/:result/save", "name", "Bench").id(), 1
}

func (w *walk) usePlan() {
	const plan = "/plans/:plan"
	w.open("/results/:result", "/results/:result/export")
	w.post(search, "/results/:result/answers")
	w.post(search, "/results/:result/other")
	w.post(page, "/jobs/:result/cancel")
	for _, rest := range []string{"", "/audit", "/record", "/what-if", "/print", "/export", "/request", "/graph", "/metrics"} {
		w.open(plan + rest)
	}
	w.vary(plan+"/fits", "?card=", []string{"0", "1", "2", "3", "4", "5"})
	w.vary(plan, "?q=", w.words)
	w.vary("/catalogs/:catalog", "?plan=", []string{w.ids[":plan"]})
	w.fetch(search, plan+"/orderings")
	w.repeat("POST "+plan+"/edit", func(nth int) rig.Reply {
		form := rig.Form(w.revised("edits", fmt.Sprintf(`[{"kind": "move", "entry": %d, "term": %d}]`, nth/2%3, 1-nth%2))...)
		form.InPlace = true
		return w.send("POST "+plan+"/edit", "", form)
	})
	w.post(page, plan+"/rename", w.revised("name", "Mine")...)
	w.ids[":scenario"] = w.post(search, plan+"/ask", "revision", fmt.Sprint(w.revision), "away", "1").id()
	w.open("/scenarios/:scenario")
	w.ids[":copy"] = w.post(page, plan+"/copy").id()
	w.vary(plan+"/what-if", "?with=", []string{w.ids[":copy"]})
	w.post(page, "/scenarios/:scenario/take", "as_new", "true")
	w.post(search, "/scenarios/:scenario/remedies")
	w.post(page, "/plans/:copy/request", append(w.degreeForm(), "revision", "1")...)
	w.post(page, "/plans/:copy/delete")
	w.once(page, "POST /plans", rig.Files("catalog", w.ids[":catalog"], "plan.json", w.send("GET "+plan+"/export", "", rig.Body{}).Text()))
}

func (w *walk) enterRecord() {
	transcript := rig.Files("text", w.goals[0]+" A course 3.0 A")
	w.ids[":blank"] = w.post(page, "/catalogs/:catalog/board").id()
	w.resend("POST /catalogs/:catalog/record", rig.Form(w.degreeForm()...))
	w.resend("POST /catalogs/:catalog/ticks", rig.Form("tick", w.goals[0]))
	w.once(job, "POST /catalogs/:catalog/transcript", transcript)
	w.ids[":transcript"] = w.once(job, "POST /plans/:blank/transcript", transcript).id()
	w.open("/transcripts/:transcript")
	w.post(page, "/transcripts/:transcript", "keep-0", "true", "revision", "1")
}

func (w *walk) share() {
	w.ids[":share"] = w.find(w.post(page, "/plans/:plan/share", "kind", "advise").Reply, `/shared/(\w+)`)
	w.open("/plans/:plan/share", "/shared/:share", "/shared/:share/export")

	owner, adviser := w.client, rig.NewClient(w.client.URL)
	w.client = adviser
	w.ids[":working"] = w.post(page, "/shared/:share/copy", "working", "true").id()
	w.send("POST /plans/:working/edit", "", rig.Form("revision", "1", "edits", `[{"kind": "move", "entry": 0, "term": 2}]`))
	w.post(page, "/shared/:share/comments", "signature", "Adviser", "copy", w.ids[":working"])
	w.client = owner
	w.ids[":comment"] = w.find(w.post(page, "/plans/:plan/share/:share/comments", "body", "Thank you.").Reply, `/suggestions/(\w+)`)
	w.open("/plans/:plan/suggestions/:comment")
	w.post(page, "/plans/:plan/suggestions/:comment", "revision", fmt.Sprint(w.revision))
	w.post(page, "/plans/:plan/share/:share/comments/:comment/delete")
	w.post(page, "/plans/:plan/share/:share/revoke")
}

func (w *walk) forecast() {
	w.ids[":forecast"] = w.once(search, "POST /catalogs/:catalog/demand", rig.Files("students.csv", w.students)).id()
	w.open("/forecasts/:forecast", "/forecasts/:forecast/export")
	w.post(search, "/forecasts/:forecast/what-if", "course", w.goals[0], "change", "Spring")
	w.post(page, "/forecasts/:forecast/delete")
}

func (w *walk) callAPI() {
	const catalog, plan = "/api/v1/catalogs/:catalog", "/api/v1/plans/:saved"
	made := w.post(page, "/account/tokens", "name", "Bench").Reply
	w.client.Header.Set("Authorization", "Bearer "+w.find(made, `(termwise_\w+)`))
	request := rig.Body{ContentType: "application/json", Data: []byte(w.request)}
	schedule := rig.Body{ContentType: "application/json", Data: []byte(w.once(search, "POST "+catalog+"/plan", request).Text())}
	w.once(job, "POST "+catalog+"/verify", schedule)
	w.once(search, "POST "+catalog+"/orderings", request)
	w.ids[":saved"] = w.once(search, "POST "+catalog+"/plans", schedule).id()
	w.open("/api/v1/openapi.json", "/api/v1/catalogs", catalog, catalog+"/courses", catalog+"/programs", "/api/v1/plans", plan, plan+"/export")
	w.vary(catalog+"/courses", "?q=", w.words)
	w.fetch(job, plan+"/verify")
	w.once(search, "PUT "+plan+"?revision=1", schedule) // like saving it, this proves the schedule again
	w.once(page, "DELETE "+plan, rig.Body{})
	w.fetch(job, catalog+"/check")
	w.fetch(job, catalog+"/export")
	w.fetch(search, catalog+"/orderings")
	w.once(job, "POST /api/v1/check", w.upload())
	w.ids[":other"] = w.once(job, "POST /api/v1/catalogs", w.upload()).id()
	w.once(job, "POST /api/v1/catalogs/:other/versions", w.upload())
	w.resend("PUT /api/v1/catalogs/:other/shared", rig.Body{})
	w.resend("DELETE /api/v1/catalogs/:other/shared", rig.Body{})
	w.once(job, "DELETE /api/v1/catalogs/:other", rig.Body{})
	w.client.Header.Del("Authorization")
	w.ids[":token"] = w.find(made, `/account/tokens/(\w+)/revoke`)
	w.post(page, "/account/tokens/:token/revoke")
}

func (w *walk) editCatalog() {
	const catalog = "/catalogs/:catalog"
	w.vary(catalog+"/edit/course", "?code=", w.codes)
	w.open(catalog+"/edit/program", catalog+"/edit/settings")
	w.resend("POST "+catalog+"/edit/reading", rig.Form("cell", "prerequisites", "text", w.goals[0]+" or permission"))
	w.post(job, catalog+"/edit/program", "name", "New minor", "block", "Core", "rule", w.goals[0])
	w.post(job, catalog+"/edit/settings", settings("17")...)
	w.ids[":change"] = w.post(job, catalog+"/edit/course", "code", "NEW 101", "title", "New", "credits", "3", "prerequisites", w.goals[0]).id()
	w.open("/changes/:change", "/changes/:change/edit")
	w.post(job, "/changes/:change/save")
	w.open(catalog+"/versions", catalog+"/difference", "/plans/:blank/version")
	w.post(page, "/plans/:blank/version", "revision", "2", "version", "2")
	w.post(job, catalog+"/edit/restore", "number", "1")
	w.once(job, "POST "+catalog+"/imports", w.upload())
	w.ids[":other"] = w.post(job, catalog+"/copy").id()
	w.post(job, "/catalogs/:other/delete")
}

func (w *walk) leave() {
	w.ids[":person"] = w.find(w.vary("/people", "?q=", []string{"student"}), `/people/(\d+)`)
	w.open("/people/:person")
	w.post(page, "/people/:person", "role", "staff")
	w.ids[":ticket"] = w.find(w.post(page, "/people/:person/reset").Reply, `/reset/(\w+)`)
	w.open("/reset/:ticket")
	admin := w.client
	w.client = rig.NewClient(admin.URL)
	w.post(job, "/reset/:ticket", "password", password)
	w.post(job, "/sign-in", "username", "student", "password", password)
	w.post(job, "/account/password", "current", password, "password", password+"s")
	w.post(job, "/account/delete", "sure", "true", "current", password+"s")
	w.post(job, "/sign-up", "username", "student", "password", password)
	w.client = admin
	w.ids[":person"] = w.find(w.send("GET /people", "?q=student", rig.Body{}), `/people/(\d+)`)
	w.post(page, "/people/:person/delete", "sure", "true")
	w.fetch(job, "/account/data")
}
