package redact

import (
	"strings"
	"sync"
)

// positionedSecrets finds secrets that a program's own syntax gives away.
func positionedSecrets(text, lower string) []span {
	var spans []span
	for _, r := range positionRules() {
		var windows []span
		for _, keyword := range r.Keywords {
			end := 0
			for at := range occurrences(lower, keyword) {
				if at >= end {
					end = commandEnd(text, at)
					windows = append(windows, around(text, span{at, end}, maxValue, maxValue))
				}
			}
		}
		for _, window := range merged(windows) {
			for _, found := range r.find(text, window) {
				if inside, quoted := quotedAt(text[:found.end], found.start, 0); quoted {
					found = inside
				}
				if value := text[found.start:found.end]; !isPlaceholder(value) && !isPath(value) {
					spans = append(spans, found)
				}
			}
		}
	}
	return spans
}

// commandEnd returns the end of the line, or of the last one that backslashes join to it.
func commandEnd(text string, at int) int {
	for {
		at = skip(text, at, isInLine)
		if at == len(text) || byteAt(text, at-1) != '\\' {
			return at
		}
		at = skip(text, at, func(c byte) bool { return !isInLine(c) })
	}
}

var positionRules = sync.OnceValue(func() []*rule {
	const (
		args   = `\b(?:[^\n|;&]|\\\r?\n|[&;|]\S)*?\s` // the rest of one command, up to a flag
		line   = `\b(?:[^\n]|\\\r?\n)*?\s`            // the same for curl, whose data may hold anything
		quoted = `"[^"\n]*"|'[^'\n]*'`
		value  = `(` + quoted + `|[^\s"'<>|&;-][^\s"']*)`
		pair   = `(?:"[^\s:"]*:([^"\n]+)"|'[^\s:']*:([^'\n]+)'|[^\s:"']*:([^\s"']+))` // user:password
		name   = `[\w.:/@-]*(?i:password|passwd|secret|token|api[_-]?key|(?:access|secret|private)[_-]?key)`
	)
	position := func(keywords, pattern string) *rule {
		return &rule{Keywords: strings.Split(keywords, ","), Regex: pattern}
	}
	return []*rule{
		position("mysql,mariadb", `\b(?:mysql|mariadb)[\w-]*`+args+`-p`+value),
		position("7z ,7za ,rar ", `\b(?:7za?|rar|unrar)`+args+`-p`+value),
		position("sshpass", `\bsshpass(?:\s+-[^p\s]\S*)*\s+-p\s*`+value),
		position("mongo", `(?m)(?:^|[;&|($]|sudo|exec(?: +-\S+)* +\S+) *(?:mongosh|mongo|mongodump|mongorestore|mongoexport|mongoimport)`+args+`-p\s*`+value),
		position(" login ", `\b(?:docker|podman|buildah|skopeo|nerdctl|oras|registry|az|oc|cf)\s+login`+args+`-p[\s=]*`+value),
		position("twine", `\btwine`+args+`-p\s*`+value),
		position("redis-cli,valkey-cli", `\b(?:redis|valkey)-cli`+args+`(?:-a|AUTH|auth)\s+`+value),
		position("sqlcmd,zip ,mosquitto_,ipmitool", `\b(?:sqlcmd|zip|unzip|mosquitto_[ps]ub|ipmitool)`+args+`-P\s*`+value), //nolint:misspell // the MQTT client
		position("ldap", `\bldap(?:search|add|modify|delete|whoami|passwd)`+args+`-w\s*`+value),
		position("ssh-keygen", `\bssh-keygen`+args+`-N\s*`+value),
		position("ssh-keygen", `\bssh-keygen`+args+`-P\s*`+value),
		position("htpasswd", `\bhtpasswd\s+-\w*b\w*\s+(?:[^\s;&|]+ +){1,2}`+value),
		position("smbclient", `\bsmbclient`+args+`-U\s*[^\s%]+%`+value),
		position("curl", `\bcurl`+line+`(?:-[a-zA-Z]*u|--user)[\s=]*`+pair),
		position("curl", `\bcurl`+line+`(?:-[a-zA-Z]*U|--proxy-user)[\s=]*`+pair),
		position("curl", `\bcurl`+line+`(?:-b|--cookie)\s+("[^"=\n]+=[^"\n]*"|'[^'=\n]+=[^'\n]*'|[^\s="']+=\S+)`),
		position("http -,https -", `\bhttps?`+args+`-a\s+`+pair),
		position("openssl", `\bopenssl`+args+`-k\s+`+value),
		position("pass:", `-(?:pass(?:in|out|word)?|srppass)\s+(?:"pass:([^"\n]+)"|'pass:([^'\n]+)'|pass:`+value+`)`),
		position("sqlplus,sqlldr,expdp,impdp,rman ", `\b(?:sqlplus|sqlldr|expdp|impdp|rman)(?: +(?:-\w+|target))* +(?:userid=)?["']?\w+/([^\s@"']+)`),
		position("jdbc:oracle:", `\bjdbc:oracle:\w+:\w+/([^\s@]+)@`),
		position("lftp", `\blftp`+args+`-u\s*["']?[^\s,]+,([^\s"']+)`),
		position("nmcli,mysqladmin", `\b(?:nmcli|mysqladmin)`+args+`(?:password|[\w-]+\.psk) +`+value),
		position("rabbitmqctl,wpa_passphrase,user-secrets", `\b(?:rabbitmqctl +(?:add_user|change_password|authenticate_user)|wpa_passphrase|user-secrets +set) +(?:`+quoted+`|\S+) +`+value),
		position("nuget push", `\bnuget push`+args+`-k\s+`+value),
		position("-password ", `\bsecurity +add-(?:generic|internet)-password`+args+`-w +`+value),
		position("authtoken ", `\bngrok +(?:config +add-)?authtoken +`+value),
		position("convertto-securestring", `(?i)\bConvertTo-SecureString +(?:-String +)?(`+quoted+`)`),
		position("create secret", `--from-literal[= ](?:"[\w.-]+=([^"\n]+)"|'[\w.-]+=([^'\n]+)'|[\w.-]+=`+value+`)`),
		position("auth(,auth=(", `(?i:auth=|(?:basic|digest)_?auth)\((?:`+quoted+`|[\w.]+), *(`+quoted+`)`),
		position("vault login", `\bvault login\s+([^\s=-][^\s=]*)(?:\s|$)`),
		position("secret set", `\bsecret set`+args+`(?:-b|--body)[\s=]+`+value),
		position("-stdin,--with-token,sudo -s,chpasswd", `\b(?:echo|printf)\s+(?:-n\s+|['"]?%s['"]?\s+)?`+value+`\s*\|[^\n|;]*(?:--password-stdin|--with-token|sudo -S|chpasswd)`),
		position("config ,configure set,setenv ,setx ,env ,set -", `(?:\bconfig(?:ure)?(?: +set)?(?: +--\w+)*|\bsetenv|\bsetx|\bENV|\bset +-[gUl]*x[gUl]*) +`+name+` +`+value),
		position("machine ", `\bmachine\s+\S+\s+(?:login\s+\S+\s+)?password\s+(\S+)`),
		position("requirepass,masterauth", `\b(?:requirepass|masterauth)[ \t]+`+value),
		position("identified ,password '", `(?i)\b(?:identified(?: +with +\w+)? +by|(?:with|encrypted|login|(?:user|role) +\S+) +password) +(`+quoted+`)`),
		position("bearer ", `\b[Bb]earer +([\w.~+/=-]{7,}\d[\w.~+/=-]*|[\w.~+/=-]*\d[\w.~+/=-]{7,}|[\w.~+/=-]{24,})`),
		position("@tcp(,@unix(", `\w:([^\s"'@]+)@(?:tcp|unix)\(`),
		position("word>,secret>,token>,key>,phrase>", `<(?:`+name+`|passphrase)>([^<\n]+)</`),
		position("value", `(?:name|key|Name|Key)["']?\s*[:=]\s*["']?`+name+`["']?,?\s+["']?[Vv]alue["']?\s*[:=][ \t]*`+value),
		position(`word",word',secret",secret',token",token',key",key'`, `(?i:setenv|putenv|getenv|environ\.get|set_var|[sg]etProperty|set|add|put|define|header|insert|env)\(["']`+name+`["'], *(`+quoted+`)`),
	}
})
