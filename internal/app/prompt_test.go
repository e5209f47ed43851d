package app

import (
	"strings"
	"testing"
)

var prompts = map[string]string{
	"use pnpm instead of npm":                                    "npm>pnpm",
	`"use just instead of make"`:                                 "make>just",
	"Prefer uv over pip for installs, thanks":                    "pip>uv",
	"No, please use `bun add -d` instead of `npm i -D` here.":    "npm i -D>bun add -d",
	"That failed. Use docker compose, not docker-compose!":       "docker-compose>docker compose",
	"Fix the build and use ./gradlew rather than gradle":         "gradle>./gradlew",
	"Can you use **rg** instead of **grep**?":                    "grep>rg",
	"Rules:\r\n- use rg not grep\r\n- I prefer fd over find\r\n": "grep>rg find>fd",
	"use python3.12 instead of python (it is newer)":             "python>python3.12",
	"use réseau instead of 网络":                                   "网络>réseau",
	"don't use npm instead of pnpm":                              "",
	"Never use yarn instead of npm":                              "",
	"Should I use bun instead of npm?":                           "",
	"why do people prefer vim over emacs":                        "",
	"because tabs instead of spaces":                             "",
	"use whatever you like as long as it is not slow":            "",
	"use the flag if it is not set":                              "",
	"use npm instead of npm":                                     "",
	"```\nuse a.b instead of c\n```\n> use d instead of e":       "",
}

func TestFindPreferences(t *testing.T) {
	for prompt, want := range prompts {
		var got []string
		for _, c := range findPreferences(prompt) {
			got = append(got, c.Original+">"+c.Corrected)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q gave %q, want %q", prompt, got, want)
		}
	}
}

func FuzzPrompt(f *testing.F) {
	for prompt := range prompts {
		f.Add(prompt)
	}
	f.Fuzz(func(t *testing.T, prompt string) {
		for _, c := range findPreferences(prompt) {
			if !strings.Contains(c.Context, strings.Fields(c.Original)[0]) || strings.Contains(c.Corrected, "\n") {
				t.Fatalf("%q gave %+v", prompt, c)
			}
		}
	})
}

func TestOnlyAWholeFenceHidesAPreference(t *testing.T) {
	for prompt, want := range map[string]int{
		"```npm i``` failed\nuse bun instead of npm":     1,
		"````md\n```\nuse bun instead of npm\n```\n````": 0,
	} {
		if got := findPreferences(prompt); len(got) != want {
			t.Errorf("%q: got %v", prompt, got)
		}
	}
}
