package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Proven returns the commands of source that must have succeeded if the whole exited 0, joined
// by &&. `make | tail`, `make; echo done` and `make || true` prove nothing about make.
func Proven(source string) string {
	statements, err := Parse(source)
	if err != nil {
		return ""
	}
	p := prover{source: source}
	p.list(statements)
	return strings.Join(p.proven, " && ")
}

type prover struct {
	source            string
	errexit, pipefail bool
	proven            []string
}

func (p *prover) list(statements []*syntax.Stmt) {
	for i, statement := range statements {
		// set -e does not stop at a failure on the left of &&.
		pair, isPair := statement.Cmd.(*syntax.BinaryCmd)
		p.statement(statement, i == len(statements)-1 || p.errexit && (!isPair || IsPipe(pair)))
	}
}

func (p *prover) statement(statement *syntax.Stmt, succeeded bool) {
	succeeded = succeeded && !statement.Negated && !statement.Background
	switch command := statement.Cmd.(type) {
	case *syntax.CallExpr:
		if len(command.Args) > 1 && command.Args[0].Lit() == "set" {
			flags := command.Args[1].Lit()
			on := strings.HasPrefix(flags, "-")
			if strings.Contains(flags, "e") {
				p.errexit = on
			}
			if command.Args[len(command.Args)-1].Lit() == "pipefail" {
				p.pipefail = on
			}
		}
		if succeeded {
			p.proven = append(p.proven, Source(p.source, command))
		}
	case *syntax.BinaryCmd:
		p.statement(command.X, succeeded && (command.Op == syntax.AndStmt || IsPipe(command) && p.pipefail))
		p.statement(command.Y, succeeded && command.Op != syntax.OrStmt)
	case *syntax.Subshell:
		if succeeded {
			p.list(command.Stmts)
		}
	case *syntax.Block:
		if succeeded {
			p.list(command.Stmts)
		}
	case *syntax.TimeClause:
		if command.Stmt != nil {
			p.statement(command.Stmt, succeeded)
		}
	}
}
