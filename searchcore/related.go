package searchcore

import (
	"strings"

	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/searchcore/internal/index"
)

// abbreviations holds, a line each, the ways that programmers write one word.
const abbreviations = `
 address addr
 allocate allocation allocator alloc
 application app
 argument arg argv
 asynchronous async
 attribute attr
 authentication authorization auth authn authz
 boolean bool
 buffer buf
 calculate calc
 callback cb
 certificate cert
 channel chan
 character char
 column col
 command cmd
 compare comparison cmp
 condition cond
 configuration config conf cfg
 connection conn
 constant const
 context ctx
 control ctl ctrl
 conversion convert conv
 coroutine coro
 credential cred
 database db
 declaration decl
 definition define def
 delete del
 dependency dep
 descriptor description desc
 deserialize deserialization deser de
 destination dest dst
 device dev
 dictionary dict
 difference diff
 directory dir folder
 documentation document doc
 element elem
 enumeration enum
 environment env
 error err
 evaluate eval
 exception exc
 execute exec
 expression expr
 extension ext
 filesystem fs
 format fmt
 function func fn
 generate gen
 header hdr
 identifier ident id
 image img
 implementation impl
 index idx
 information info
 initialize initialise init
 instruction insn instr
 integer int
 interrupt irq intr
 iterator iteration iter
 language lang
 length len
 library lib
 logging logger log
 manager management mgr
 maximum max
 memory mem
 message msg
 minimum min
 module mod
 multiple multi
 namespace ns
 network net
 number numeric num
 object obj
 operation operator op ops
 option opt
 package pkg
 packet pkt
 parameter param
 parse parser
 password passwd pwd
 permission perm
 pointer ptr
 position pos
 previous prev
 process proc
 property prop
 protocol proto
 random rand rng
 receive receiver recv rx
 reference ref
 regex regexp
 register registration registry
 repository repo
 request req
 resolve resolution resolver
 response resp res
 route router
 schedule scheduler sched
 send sent sender
 sequence seq
 serialize serialization ser
 server srv
 signal signature sig
 socket sock
 source src
 specification spec
 standard std
 statement stmt
 statistics stats
 string str
 structure struct
 synchronize synchronous sync
 system sys
 template tmpl tpl
 temporary temp tmp
 terminal term tty
 transaction tx txn
 utility util
 value val
 variable var
 verify verification
 write written writer
 read reader
 build built builder
 handle handler
`

// synonyms holds, a line each, words that programmers use for one another.
const synonyms = `
 add append insert
 cancel abort
 cache memoize
 check validate verify
 clone copy duplicate
 close shutdown
 compress gzip deflate zip
 concurrent parallel
 create construct make build
 decode unmarshal deserialize parse
 delete remove erase
 encode marshal serialize
 encrypt cipher
 error exception failure
 find search lookup
 free release dispose cleanup destroy
 hash digest checksum
 helper utility util
 initialize setup startup bootstrap
 list array slice vector
 lock mutex
 login signin authenticate
 map dictionary
 merge combine join
 print display render
 retry backoff
 run execute invoke
 save store persist
 setting configuration config option
 sort order
 start begin launch spawn
 stop halt terminate
 throttle limit
 timeout deadline
 tls ssl
 url uri
 wait await block
 walk traverse visit
`

func (w *queryWord) addRelatedForms() {
	w.addFormsFrom(abbreviations, abbreviationWeight)
	w.addFormsFrom(synonyms, synonymWeight)
}

// addFormsFrom searches the table as text, since compiling it would cost every query more.
func (w *queryWord) addFormsFrom(table string, weight float32) {
	own := w.forms[0].term
	opening := " " + own[:max(2, len(own)-1)]
	for line := range strings.Lines(table) {
		at := strings.Index(line, opening)
		for ; at >= 0; at = indexFrom(line, opening, at+1) {
			if entry, _, _ := strings.Cut(line[at+1:], " "); words.Stem(strings.TrimSpace(entry)) == own {
				break
			}
		}
		if at >= 0 {
			for entry := range strings.FieldsSeq(line) {
				w.addForm(index.Term(entry), weight)
			}
		}
	}
}

// indexFrom is strings.Index from an offset.
func indexFrom(text, part string, from int) int {
	if at := strings.Index(text[from:], part); at >= 0 {
		return from + at
	}
	return -1
}
