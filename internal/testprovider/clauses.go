package testprovider

import (
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

const framework = "github.com/hashicorp/terraform-plugin-framework"

// importPaths maps the package names that a fixture may use without importing them.
var importPaths = func() map[string]string {
	paths := map[string]string{}
	add := func(prefix, list string) {
		for name := range strings.FieldsSeq(list) {
			paths[path.Base(name)] = prefix + name
		}
	}
	add("", "cmp context encoding/json errors fmt maps math/big net net/http os reflect regexp slices sort strconv strings sync time")
	add(framework+"/", `action attr datasource diag ephemeral function list path provider resource tfsdk types types/basetypes
		schema/validator resource/identityschema resource/schema resource/schema/defaults resource/schema/planmodifier`)
	add(framework+"-", "jsontypes/jsontypes timetypes/timetypes timeouts/resource/timeouts")
	add(framework+"-validators/", "datasourcevalidator ephemeralvalidator providervalidator resourcevalidator")
	add("github.com/hashicorp/terraform-plugin-", "go/tftypes log/tflog")
	for kind := range strings.FieldsSeq("bool dynamic float32 float64 int32 int64 list map number object set string") {
		add(framework+"/resource/schema/", kind+"planmodifier "+kind+"default")
		add(framework+"-validators/", kind+"validator")
	}
	for _, kind := range []string{"resource", "datasource", "provider", "ephemeral", "action", "list"} {
		paths[kind[:1]+"schema"] = framework + "/" + kind + "/schema"
	}
	return paths
}()

// Libraries returns the import paths of the packages that a fixture may use without importing them.
func Libraries() []string { return slices.Sorted(maps.Values(importPaths)) }

var (
	packageClause = regexp.MustCompile(`(?m)^\x{FEFF}?package \w`)
	declaration   = regexp.MustCompile(`(?m)^(//.*\n)*(func|type|var|const|import) `)
	entry         = regexp.MustCompile(`(?m)^(?://.*\n)*"([^"]*)":\s*(?:schema\.(\w+?)(?:Nested)?(Attribute|Block)\b)?`)
	schemaRequest = regexp.MustCompile(`(\w+)\.SchemaRequest`)
)

// completeClauses gives each Go file without a package clause its clause and its imports.
func (files Files) completeClauses() {
	for _, name := range files.GoFiles() {
		if !packageClause.MatchString(files[name]) {
			files[name] = files.withHeader(path.Dir(name), wrapEntries(files[name]))
		}
	}
}

// withHeader makes a file of a folder out of declarations, and formats it unless it is half typed.
func (files Files) withHeader(dir, body string) string {
	clause := "package " + path.Base(dir) + "\n\n"
	if dir == "." {
		clause = "package main\n\n"
	}
	tree, _ := parser.ParseFile(token.NewFileSet(), "", clause+body, 0)
	var imports []string
	seen := map[string]bool{}
	for _, id := range tree.Unresolved { //nolint:staticcheck // names that the file does not declare are just what is wanted
		if seen[id.Name] || !strings.HasPrefix((clause + body)[id.End()-1:], ".") {
			continue
		}
		seen[id.Name] = true
		importPath := files.importPath(id.Name, dir, body)
		spec := fmt.Sprintf("%q", importPath)
		if path.Base(importPath) != id.Name {
			spec = id.Name + " " + spec
		}
		if importPath != "" && !hasImport(tree, id.Name) {
			imports = append(imports, spec)
		}
	}
	if len(imports) > 0 {
		clause += "import (\n" + strings.Join(imports, "\n") + "\n)\n\n"
	}
	if formatted, err := format.Source([]byte(clause + body)); err == nil {
		return string(formatted)
	}
	return clause + body
}

func hasImport(file *ast.File, name string) bool {
	return slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool {
		if spec.Name != nil {
			return spec.Name.Name == name
		}
		return path.Base(strings.Trim(spec.Path.Value, `"`)) == name
	})
}

func (files Files) importPath(name, fromDir, body string) string {
	if name == "schema" {
		kinds := schemaRequest.FindAllStringSubmatch(body, -1)
		if len(kinds) > 0 && !slices.ContainsFunc(kinds, func(m []string) bool { return m[1] != kinds[0][1] }) {
			return framework + "/" + kinds[0][1] + "/schema"
		}
	}
	for _, file := range files.GoFiles() {
		if dir := path.Dir(file); path.Base(dir) == name && dir != fromDir && dir != providerDir {
			return Module + "/" + dir
		}
	}
	return importPaths[name]
}

// wrapEntries turns the schema entries that a file begins with into the Schema method of thing.
func wrapEntries(body string) string {
	end := len(body)
	if at := declaration.FindStringIndex(body); at != nil {
		end = at[0]
	}
	head, rest := body[:end], body[end:]
	entries := entry.FindAllStringSubmatchIndex(head, -1)
	if len(entries) == 0 {
		return body
	}
	var attributes, blocks, model string
	for i, at := range entries {
		text := head[at[0]:]
		if i+1 < len(entries) {
			text = head[at[0]:entries[i+1][0]]
		}
		m := entry.FindStringSubmatch(text)
		text = strings.TrimSpace(text) + "\n"
		if m[3] == "Block" {
			blocks += text
		} else {
			attributes += text
		}
		model += fmt.Sprintf("%s types.%s `tfsdk:%q`\n", goName(m[1]), strings.Replace(m[2], "Single", "Object", 1), m[1])
	}
	method := "func (r *thing) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {\n" +
		"resp.Schema = schema.Schema{\nAttributes: map[string]schema.Attribute{\n" + attributes + "},\n"
	if blocks != "" {
		method += "Blocks: map[string]schema.Block{\n" + blocks + "},\n"
	}
	if strings.Contains(rest, "thingModel") && !strings.Contains(rest, "type thingModel") {
		rest = "type thingModel struct {\n" + model + "}\n\n" + rest
	}
	return method + "}\n}\n\n" + rest
}

// goName turns "rule_id" into "RuleID".
func goName(name string) (result string) {
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '_' }) {
		if slices.Contains([]string{"api", "id", "ip", "url"}, word) {
			word = strings.ToUpper(word)
		}
		result += strings.ToUpper(word[:1]) + word[1:]
	}
	return result
}
