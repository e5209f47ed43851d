package lang

import (
	"slices"
	"strings"
)

// Purpose is a set of reasons why a file is not the project's own working code. Zero means it is.
type Purpose uint8

// The purposes.
const (
	Test Purpose = 1 << iota
	Example
	Benchmark
	Vendored
	Generated
	// Legacy marks code kept for old callers, such as a compat or deprecated folder.
	Legacy
)

// PurposeOf judges a slash-separated path, relative to the project, by the usual naming customs.
func PurposeOf(path string) Purpose {
	var purpose Purpose
	inPackages, inSource := false, false
	for {
		dir, rest, isDir := strings.Cut(path, "/")
		if !isDir {
			return purpose | purposeOfFile(path)
		}
		// Below a JVM source root, folders spell a package name such as com.example. And among
		// the sources, a name in the singular is a module about that subject.
		isSubject := inSource && (dir == "benchmark" || dir == "sample" || dir == "spec")
		if !inPackages && !isSubject {
			purpose |= purposeOfDir(dir)
		}
		inSource = inSource || dir == "src"
		below, _, _ := strings.Cut(rest, "/")
		inPackages = inPackages || dir == "main" && (below == "java" || below == "kotlin" || below == "scala")
		path = rest
	}
}

func purposeOfDir(name string) Purpose {
	bare := strings.Trim(strings.ToLower(name), "_.")
	switch bare {
	case "test", "tests", "spec", "specs", "testdata", "testsuite", "selftests", "fixtures", "mocks", "snapshots",
		"e2e":
		return Test
	case "example", "examples", "sample", "samples", "demo", "demos":
		return Example
	case "bench", "benches", "benchmark", "benchmarks":
		return Benchmark
	case "vendor", "vendored", "third_party", "third-party", "thirdparty", "3rdparty", "node_modules", "site-packages",
		"bundled":
		return Vendored
	case "generated", "dist":
		return Generated
	case "legacy", "deprecated", "compat":
		return Legacy
	}
	// A longer name may say the same in its first word, as test-data and docs_code do.
	if end := strings.IndexAny(bare, "_-"); end > 0 {
		switch bare[:end] {
		case "test", "tests":
			return Test
		case "example", "examples", "docs":
			return Example
		}
	}
	if hasAnySuffix(name, "Tests", "Test", "-tests", "_tests") {
		return Test
	}
	// A .NET project says it after the product's name, as App.Tests.Unit does.
	_, parts, _ := strings.Cut(name, ".")
	for part := range strings.SplitSeq(parts, ".") {
		switch {
		case strings.HasSuffix(part, "Tests"):
			return Test
		case part == "Examples", part == "Samples":
			return Example
		case part == "Benchmark", part == "Benchmarks":
			return Benchmark
		}
	}
	return 0
}

func purposeOfFile(name string) Purpose {
	stem := name
	if dot := strings.LastIndexByte(name, '.'); dot > 0 {
		stem = name[:dot]
	}
	switch {
	case stem == "tests" || stem == "conftest" || strings.HasPrefix(stem, "test_") ||
		hasAnySuffix(stem, "_test", "_tests", "_unittest", ".test", ".test-d", ".spec", "Test", "Tests") ||
		hasAnySuffix(name, "_spec.rb", "_spec.lua", "Spec.scala", "Spec.hs"):
		return Test
	case strings.HasSuffix(stem, ".bench"):
		return Benchmark
	case hasAnySuffix(stem, ".min", ".pb", "_pb2", "_pb2_grpc", ".g", ".generated", "_generated", ".Designer",
		"-lock") ||
		hasAnySuffix(name, ".lock", ".map", "go.sum") || strings.HasPrefix(stem, "zz_"):
		return Generated
	}
	return 0
}

func hasAnySuffix(s string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(s, suffix) })
}
