package main

import (
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

const twoBreaks = `"title": schema.StringAttribute{Required: true},
"size": schema.Int64Attribute{Required: true},`

func TestDiffBetweenTwoRevisions(t *testing.T) {
	t.Parallel()
	r := newRepository(t, clean)
	r.become(twoBreaks)
	r.commit()
	r.become(`"uncommitted": schema.StringAttribute{Optional: true},`)
	before := testprovider.Read(t, r.top)

	execute(t, r.dir, "diff", "HEAD~", "HEAD").exits(1).printsLines(2).omits("uncommitted").omits("tfpf-ls-").
		prints(testprovider.File+":", "example_thing.title is now required").says("from HEAD~ to HEAD: 2 breaking")
	execute(t, r.dir, "diff", "HEAD", "HEAD~").exits(1).prints("example_thing.size was removed")
	execute(t, r.dir, "diff", "--format", "markdown", "HEAD", "HEAD").exits(0).prints("No schema changes from `HEAD` to `HEAD`.")
	execute(t, r.dir, "diff", "HEAD~2", "HEAD").exits(0).says("everything is new")
	execute(t, r.dir, "diff", "HEAD", "HEAD~2").refuses("HEAD~2 has no go.mod")
	execute(t, r.dir, "diff", "HEAD", "nope").refuses(`unknown revision "nope"`)
	execute(t, r.dir, "diff", "HEAD", "").refuses("the newer revision is empty")
	execute(t, r.dir, "diff", "HEAD", "HEAD", "HEAD").refuses("an older and a newer one")
	expectFiles(t, r.top, before)
}

func TestDiffAccepts(t *testing.T) {
	t.Parallel()
	r := newRepository(t, clean)
	r.become(twoBreaks)
	accepting := func(entries string, flags ...string) result {
		write(t, r.dir, "breaks.txt", entries)
		return execute(t, r.dir, append([]string{"diff", "--accept", "breaks.txt", "HEAD"}, flags...)...)
	}
	accepting("").exits(1)
	accepting("example_thing.title\n").exits(1).prints("title is now required [accepted]\n", "size is a new required argument\n").says("2 breaking (1 accepted)")
	accepting("# For v2.\r\n\r\nexample_thing.title # why\r\n  example_thing.size").exits(0).printsLines(2)
	accepting("example_thing.*", "--format", "json").exits(0).prints(`"status": "breaking"`, `"accepted": true`)
	accepting("example_thing").exits(1).says("breaks.txt:1: example_thing matches no breaking or undetermined change")
	accepting("example_thing.*\nexample_thing.titel").exits(0).says("breaks.txt:2: example_thing.titel matches no").says("did you mean example_thing.title?")
	accepting("example_thing.ti.*").exits(1)
	accepting("\nexample_thing.title is fine").refuses(`breaks.txt:2: "example_thing.title is fine" is not an address`)
	execute(t, r.dir, "diff", "--accept", "missing.txt", "HEAD").refuses("--accept: cannot read missing.txt")
	execute(t, r.dir, "diff", "--accept", "internal", "HEAD").refuses("--accept: cannot read internal")
	execute(t, r.dir, "diff", "--accept=", "HEAD").refuses("--accept needs the name of a file")
}
