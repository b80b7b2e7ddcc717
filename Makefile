# Run `make help` for the targets. Written for GNU make 3.81, which is what macOS has.
VERSION = 0.2.0
PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O2 -g -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2
PYTHON ?= python3
STATIC ?= yes
PKG_CONFIG ?= pkg-config
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)

all:

help:
	@echo 'make                 build $(BUILD)/bin/tama'
	@echo 'make scan DIR=path   install any missing library, build, and scan that folder'
	@echo 'make test            the same, then run every test (ONLY=word picks some by name)'
	@echo 'make install         install under PREFIX ($(PREFIX)), staged in DESTDIR if given'
	@echo 'make uninstall       remove what that installed'
	@echo 'make dist            pack the sources as $(BUILD)/$(RELEASE).tar.gz'
	@echo 'make package         build a static Linux archive and a .deb, in $(BUILD)/package'
	@echo 'make test-package    install those into clean roots, and test them'
	@echo 'make test-harnesses  guard real coding agents, from npm (NEWEST=1: their newest releases)'
	@echo 'make lint            formatting, static analysis, and warnings from gcc and clang'
	@echo 'make lint-macos      compile every source file for macOS, with zig'
	@echo 'make test-asan       every test under AddressSanitizer and UBSan'
	@echo 'make test-tsan       the threaded scan under ThreadSanitizer'
	@echo 'make fuzz            fuzz each parser for FUZZ_SECONDS (ONLY=shell picks one)'
	@echo 'make bench           measure against ripgrep, git and an empty program (ONLY=tree)'
	@echo 'make clean           remove $(BUILD)'

# ---- The toolchain

export PKG_CONFIG_PATH := $(shell PKG_CONFIG_PATH='$(PKG_CONFIG_PATH)' sh .ci/needs pkg-config-path)
pkg_config = $(shell PKG_CONFIG_PATH='$(PKG_CONFIG_PATH)' $(PKG_CONFIG) $(1) 2>/dev/null)

# Those of the flags that this compiler and its linker take without a complaint.
supported = $(strip $(foreach flag,$(1),$(shell echo 'int main(void) { return 0; }' | \
	$(CC) -Werror $(flag) -x c -o /dev/null - 2>&1 | grep -q . || echo $(flag))))

WARNINGS = -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
INCLUDES := -I. $(patsubst -I%,-isystem %,$(foreach package, \
	libcjson libpcre2-8 yaml-0.1 libgit2 libarchive zlib libcurl cmocka,$(call pkg_config,--cflags $(package))))
DIALECT = -std=c11 -D_GNU_SOURCE -D_DARWIN_C_SOURCE -DTAMA_VERSION=\"$(VERSION)\" $(INCLUDES)
HARDENING := -fPIE -fstack-protector-strong $(call supported,-fstack-clash-protection)
COMPILE = $(CC) $(DIALECT) $(WARNINGS) $(HARDENING) -pthread -ffunction-sections -fdata-sections \
	$(CPPFLAGS) $(CFLAGS)

PIE = -pie
LINK_HARDENING = $(PIE) -Wl,-z,relro,-z,now -Wl,-z,noexecstack
LINK_TRIMMING = -Wl,--as-needed -Wl,--gc-sections -Wl,-z,pack-relative-relocs \
	-Wl,-dead_strip,-dead_strip_dylibs
LINK = $(CC) -pthread $(CFLAGS) $(call supported,$(LINK_HARDENING) $(LINK_TRIMMING)) $(LDFLAGS)

# Start-up is a hook call's whole cost, and each shared library adds to it. So a library's static
# archive is used where there is one. Packagers, who want the shared ones, say STATIC=no.
library = $(or $(if $(filter yes,$(STATIC)),$(wildcard \
	$(call pkg_config,--variable=libdir $(1))/$(2))),$(call pkg_config,--libs $(1)))
ENGINE_LIBS = $(call library,libcjson,libcjson.a) $(call library,libpcre2-8,libpcre2-8.a) \
	$(call library,yaml-0.1,libyaml.a)

# ---- The build

SOURCES := $(sort $(shell find scanner hooks -name '*.c' ! -name main.c))
KNOWLEDGE := $(sort $(wildcard hooks/judge/builtin/data/*.json))
EMBEDDED := $(sort $(shell find scanner hooks $(wildcard prompts) -type f ! -path '*/builtin/data/*' \
	\( -name '*.json' -o -name '*.md' -o -name '*.ts' -o -name '*.js' \)))
LIBRARY = $(BUILD)/libtama.a
PROGRAMS = $(BUILD)/bin/tama $(addprefix $(BUILD)/libexec/tama/tama-,walk scan http)
UNIT_TESTS = $(patsubst tests/unit/%.c,$(BUILD)/tests/%,$(wildcard tests/unit/*_test.c))
FUZZERS = $(patsubst tests/fuzz/%_fuzz.c,$(BUILD)/fuzzers/%,$(wildcard tests/fuzz/*_fuzz.c))

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
UNIT_SUPPORT = $(call objects,$(filter-out %_test.c,$(wildcard tests/unit/*.c)))
FUZZ_SUPPORT = $(call objects,$(filter-out %_fuzz.c,$(wildcard tests/fuzz/*.c)))

# Links a program. The argument names the packages that it needs beyond the engine's.
define link
	@mkdir -p $(@D)
	@echo 'link $@'
	@$(LINK) -o $@ $^ $(if $(1),$(call pkg_config,--libs $(1))) $(ENGINE_LIBS) $(LDLIBS)
endef

# Keeps a text in the target, and touches it only when the text changes.
define remember
	@mkdir -p $(@D)
	@text='$(subst ','\'',$(1))'; echo "$$text" | cmp -s - $@ || echo "$$text" >$@
endef

all: $(LIBRARY) $(PROGRAMS)
unit-tests: $(UNIT_TESTS)
fuzzers: $(FUZZERS)
bench-tools: $(BUILD)/bench/stopwatch $(BUILD)/bench/empty

# What an everyday hook call runs is linked first, and so lies together in few pages.
EVERYDAY = hooks/cli/hook.c hooks/cli/commands.c scanner/input/stores.c $(wildcard $(addsuffix /*.c, \
	scanner/base scanner/model scanner/shell scanner/rule hooks/harness hooks/gates hooks/config \
	hooks/ownership hooks/judge/builtin)) hooks/judge/judge.c \
	scanner/shell/programs/invocation.c scanner/shell/programs/filter.c

$(BUILD)/bin/tama: $(call objects,hooks/main.c $(EVERYDAY)) $(BUILD)/obj/embedded.o \
		$(BUILD)/obj/baked.o $(LIBRARY)
	$(call link)

$(BUILD)/libexec/tama/tama-walk: $(BUILD)/obj/scanner/cli/walk/main.o $(LIBRARY)
	$(call link)

$(BUILD)/libexec/tama/tama-scan: $(BUILD)/obj/scanner/cli/main.o $(LIBRARY)
	$(call link,libgit2 libarchive zlib)

$(BUILD)/libexec/tama/tama-http: $(BUILD)/obj/hooks/http/main.o $(LIBRARY)
	$(call link,libcurl)

$(BUILD)/tests/%: $(BUILD)/obj/tests/unit/%.o $(UNIT_SUPPORT) $(LIBRARY)
	$(call link,cmocka libgit2 libarchive zlib)

$(BUILD)/fuzzers/%: LDLIBS += -fsanitize=fuzzer
$(BUILD)/fuzzers/%: $(BUILD)/obj/tests/fuzz/%_fuzz.o $(FUZZ_SUPPORT) $(LIBRARY)
	$(call link)

# Built as any C program would be, since the empty one is the yardstick.
$(BUILD)/bench/%: tests/bench/%.c
	@mkdir -p $(@D)
	@$(CC) -O2 -o $@ $<

$(LIBRARY): $(call objects,$(SOURCES)) $(BUILD)/obj/embedded.o $(BUILD)/obj/baked.o \
		$(BUILD)/obj/knowledge.o
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/obj/%.o: %.c $(BUILD)/flags
	@mkdir -p $(@D)
	@$(COMPILE) -MMD -MP -c -o $@ $<

$(BUILD)/obj/embedded.o: $(EMBEDDED) scanner/base/embed.sh $(BUILD)/flags $(BUILD)/files
	@mkdir -p $(@D)
	@sh scanner/base/embed.sh $(EMBEDDED) >$(BUILD)/embedded.c
	@$(COMPILE) -c -o $@ $(BUILD)/embedded.c

# stores.json is checked, and turned into C, by the same code that reads a user's own.
BAKE = $(addprefix scanner/model/,bake/main.c calls.c catalog.c commands.c source.c) \
	$(addprefix scanner/base/,arena.c buf.c error.c file.c json.c map.c name.c path.c str.c text.c)

$(BUILD)/bake: $(call objects,$(BAKE))
	@$(LINK) -o $@ $^ $(ENGINE_LIBS)

$(BUILD)/obj/baked.o: stores.json $(BUILD)/bake
	@$(BUILD)/bake stores.json >$(BUILD)/baked.c
	@$(COMPILE) -MMD -MP -c -o $@ $(BUILD)/baked.c

# So is what the built-in judge knows.
BAKE_KNOWLEDGE = $(addprefix hooks/judge/builtin/,bake/main.c entry.c) $(filter scanner/base/%,$(BAKE))

$(BUILD)/bake-knowledge: $(call objects,$(BAKE_KNOWLEDGE))
	@$(LINK) -o $@ $^ $(ENGINE_LIBS)

$(BUILD)/obj/knowledge.o: $(KNOWLEDGE) $(BUILD)/bake-knowledge $(BUILD)/files
	@$(BUILD)/bake-knowledge $(KNOWLEDGE) >$(BUILD)/knowledge.c
	@$(COMPILE) -MMD -MP -c -o $@ $(BUILD)/knowledge.c

$(BUILD)/flags: FORCE
	@sh .ci/needs check build
	$(call remember,$(COMPILE) $(LDFLAGS) $(STATIC))

$(BUILD)/files: FORCE
	$(call remember,$(SOURCES) $(EMBEDDED) $(KNOWLEDGE))

clean:
	rm -rf $(BUILD)

# ---- Using and testing. Each installs what is missing, then starts a make that can see it.

AGAIN = -s --no-print-directory $(if $(findstring -j,$(MAKEFLAGS)),,-j$(JOBS))
SANITIZED = -O1 -g -fno-omit-frame-pointer -fno-sanitize-recover=all -fsanitize=$(1)
MEMORY_CHECKS = address,undefined
FUZZ_SECONDS ?= 600
# Tracing each comparison slows a parser many times over, and words.dict gives the same hints.
UNTRACED = -fno-sanitize-coverage=trace-cmp,stack-depth

# Read by the shell, so that any character can stand in the folder's name.
export DIR

# A finding is a result, not a failure of make's. In question mode, make runs the lines marked "+"
# and passes on a status of 1 without a word.
ifeq ($(MAKECMDGOALS)$(findstring n,$(firstword -$(MAKEFLAGS))),scan)
MAKEFLAGS += --question
ANYWAY = +
endif

scan:
	$(ANYWAY)@test -n "$$DIR" || { echo 'Say what to scan: make scan DIR=path' >&2; exit 2; }
	$(ANYWAY)@sh .ci/needs install build || exit 2
	$(ANYWAY)@MAKEFLAGS=$$(echo " $$MAKEFLAGS" | sed 's/^\( [a-zA-Z]*\)q/\1/; s/ --question//') $(MAKE) $(AGAIN) all
	$(ANYWAY)@case $$DIR in '~' | '~/'*) DIR=$$HOME$${DIR#?} ;; esac; $(BUILD)/bin/tama scan -- "$$DIR"

test:
	@sh .ci/needs install build test
	@$(MAKE) $(AGAIN) all unit-tests
	@$(PYTHON) tests/run --build $(BUILD) $(ONLY)

test-harnesses:
	@sh .ci/needs install build test harnesses
	@$(MAKE) $(AGAIN) all
	TAMA=$(abspath $(BUILD))/bin/tama tests/harnesses/run $(ONLY)

test-asan:
	@sh .ci/needs install build test sanitizers
	@$(MAKE) $(AGAIN) BUILD=$(BUILD)/asan CC=clang CFLAGS='$(call SANITIZED,$(MEMORY_CHECKS))' all unit-tests
	@$(PYTHON) tests/run --build $(BUILD)/asan $(ONLY)

test-tsan:
	@sh .ci/needs install build test sanitizers
	@$(MAKE) $(AGAIN) BUILD=$(BUILD)/tsan CC=clang CFLAGS='$(call SANITIZED,thread)' all
	@$(PYTHON) tests/run --build $(BUILD)/tsan $(or $(ONLY),journeys/scan accept/inputs)

fuzz:
	@sh .ci/needs install build sanitizers
	@$(MAKE) $(AGAIN) BUILD=$(BUILD)/fuzz CC=clang \
		CFLAGS='$(call SANITIZED,$(MEMORY_CHECKS)) -fsanitize=fuzzer-no-link $(UNTRACED)' fuzzers
	@sh tests/fuzz/run $(BUILD)/fuzz $(FUZZ_SECONDS) $(ONLY)

bench:
	@sh .ci/needs install build test
	@$(MAKE) $(AGAIN) all bench-tools
	@$(PYTHON) -B tests/bench/run --build $(BUILD) $(ONLY)

# ---- Lint

C_FILES = $(sort $(shell find .ci scanner hooks tests -name '*.c'))
HEADERS = $(sort $(shell find scanner hooks tests -name '*.h'))
scripts = $(sort $(shell find .ci scanner hooks man tests -type f \( -name '*.$(1)' -print -o \
	! -name '*.*' ! -path '*/seeds/*' -exec awk 'NR > 1 { exit } /^..\/.*$(2)$$/ { print FILENAME }' {} \; \)))
PYTHON_FILES = $(call scripts,py,python3)
SHELL_FILES = $(call scripts,sh,sh) $(wildcard man/completions/*.bash)
MAN_PAGES = $(wildcard man/*.[1-9])

lint:
	@sh .ci/needs install build test lint
	@$(MAKE) $(AGAIN) -k lint-format lint-scripts lint-types lint-warnings lint-tidy

lint-format:
	@clang-format --dry-run --Werror $(C_FILES) $(HEADERS)

lint-scripts:
	@flake8 $(PYTHON_FILES)
	@shellcheck $(SHELL_FILES)

# Of what is shipped in other languages. Each bridge is checked as it is installed: after ask.ts.
BRIDGES = $(filter-out %/ask.ts,$(wildcard hooks/setup/bridge/*.ts))

$(BUILD)/typescript/%.ts: hooks/setup/bridge/ask.ts hooks/setup/bridge/%.ts
	@mkdir -p $(@D)
	@cat $^ >$@

lint-types: $(BUILD)/typescript/node_modules/.bin/tsc $(BRIDGES:hooks/setup/bridge/%=$(BUILD)/typescript/%)
	@$^ --noEmit --strict --skipLibCheck --target es2022 --module preserve \
		--typeRoots $(BUILD)/typescript/node_modules/@types --types node
	@$(foreach file,$(filter-out tests/%,$(PYTHON_FILES)),mypy --strict $(file) &&) true

$(BUILD)/typescript/node_modules/.bin/tsc:
	npm install --loglevel=error --ignore-scripts --prefix $(BUILD)/typescript typescript@5.6 @types/node@20.16

lint-warnings:
	@$(MAKE) $(AGAIN) BUILD=$(BUILD)/gcc CC=gcc CFLAGS='$(CFLAGS) -Werror' every-object
	@clang $(DIALECT) $(WARNINGS) -Werror -fsyntax-only $(C_FILES)

every-object: $(call objects,$(C_FILES))

lint-tidy: $(C_FILES:%.c=$(BUILD)/tidy/%.ok)

$(BUILD)/tidy/%.ok: %.c $(HEADERS) .clang-tidy
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(DIALECT) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@mv $@.log $@

# There is no Mac here to run on, but zig has Apple's headers. The libraries' headers are Linux's,
# linked into a folder of their own so that none of glibc's is seen.
ZIG ?= $(BUILD)/tools/bin/zig
LIBRARY_HEADERS = cjson pcre2.h yaml.h git2 git2.h archive.h archive_entry.h zlib.h zconf.h curl
MACOS_COMPILE = ZIG_GLOBAL_CACHE_DIR=$(BUILD)/macos/cache $(ZIG) cc -target aarch64-macos \
	$(DIALECT:/usr/include/%=$(BUILD)/macos/include/%) -isystem $(BUILD)/macos/include $(WARNINGS) -Werror

lint-macos:
	@sh .ci/needs install build
	@command -v $(ZIG) >/dev/null || micromamba create -q -y -p $(abspath $(BUILD))/tools -c conda-forge zig=0.15
	@mkdir -p $(BUILD)/macos/include
	@for name in $(LIBRARY_HEADERS); do \
		ln -sfn "$$(find /usr/include -maxdepth 2 -name $$name | head -n 1)" $(BUILD)/macos/include/$$name; \
	done
	@$(MAKE) $(AGAIN) -k $(patsubst %.c,$(BUILD)/macos/%.o,$(shell find scanner hooks -name '*.c'))

$(BUILD)/macos/%.o: %.c $(HEADERS)
	@mkdir -p $(@D)
	@$(MACOS_COMPILE) -c -o $@ $<

# ---- Installing and packing

RELEASE = tama-$(VERSION)
ROOT = $(DESTDIR)$(PREFIX)

# Each as SOURCE:PLACE, the place being below the prefix.
INSTALLED_PROGRAMS = $(foreach program,$(PROGRAMS),$(program):$(program:$(BUILD)/%=%))
INSTALLED_DATA = $(foreach page,$(MAN_PAGES),$(page):share/man/man$(subst .,,$(suffix $(page)))/$(notdir $(page))) \
	man/completions/tama.bash:share/bash-completion/completions/tama \
	man/completions/tama.zsh:share/zsh/site-functions/_tama \
	man/completions/tama.fish:share/fish/vendor_completions.d/tama.fish \
	LICENSE:share/doc/tama/LICENSE

define install_files
	@set -e; umask 022; for pair in $(2); do \
		place="$(ROOT)/$${pair#*:}"; echo "install $$place"; \
		mkdir -p "$${place%/*}"; install -m $(1) "$${pair%%:*}" "$$place"; \
	done
endef

install: all
	$(call install_files,755,$(INSTALLED_PROGRAMS))
	$(call install_files,644,$(INSTALLED_DATA))

uninstall:
	@set -e; for pair in $(INSTALLED_PROGRAMS) $(INSTALLED_DATA); do \
		place="$(ROOT)/$${pair#*:}"; echo "remove $$place"; rm -f "$$place"; \
	done
	@rmdir "$(ROOT)/libexec/tama" "$(ROOT)/share/doc/tama" 2>/dev/null || true

dist:
	@rm -rf $(BUILD)/dist
	@mkdir -p $(BUILD)/dist/$(RELEASE)
	@tar -cf - --exclude __pycache__ $(wildcard Makefile README.md LICENSE stores.json scanner hooks \
		prompts man tests .ci .github .clang-* .flake8 .gitignore .pre-commit-hooks.yaml .tama.json) | \
		tar -xf - -C $(BUILD)/dist/$(RELEASE)
	tar -czf $(BUILD)/$(RELEASE).tar.gz -C $(BUILD)/dist $(RELEASE)
	@rm -rf $(BUILD)/dist

# The packaged programs are wholly static, so that they need nothing of the machine but its kernel.
PACKAGE = $(abspath $(BUILD))/package

$(PACKAGE)/libraries/complete: .ci/package/libraries.sh
	@sh $< $(@D)
	@touch $@

$(PACKAGE)/static.o: .ci/package/static.c
	@mkdir -p $(@D)
	@$(CC) -O2 -fPIE -c -o $@ $<

package:
	@sh .ci/needs install build package
	@$(MAKE) $(AGAIN) $(PACKAGE)/libraries/complete $(PACKAGE)/static.o
	@rm -rf $(PACKAGE)/prefix
	@PKG_CONFIG_PATH=$(PACKAGE)/libraries/lib/pkgconfig $(MAKE) $(AGAIN) install BUILD=$(PACKAGE)/build \
		DESTDIR=$(PACKAGE) PREFIX=/prefix STATIC=no PKG_CONFIG='pkg-config --static' PIE=-static-pie \
		LDFLAGS=$(PACKAGE)/static.o LDLIBS=-lcrypto >$(PACKAGE)/log 2>&1 || { cat $(PACKAGE)/log; exit 1; }
	@sh .ci/package/pack.sh $(VERSION) $(PACKAGE)/prefix $(PACKAGE)/libraries $(PACKAGE)

test-package: package
	@sh .ci/needs install test roots
	@cd tests && PACKAGES=$(PACKAGE) TAMA=$(PACKAGE)/prefix/bin/tama $(PYTHON) -B -m unittest packages
	@$(PYTHON) tests/run --build $(PACKAGE)/prefix $(or $(ONLY),accept/ journeys/judge journeys/install journeys/scan)

.PHONY: all help unit-tests fuzzers bench-tools clean scan test test-harnesses test-asan test-tsan fuzz bench \
	lint lint-format lint-scripts lint-types lint-warnings lint-tidy every-object install uninstall dist FORCE
.PHONY: lint-macos package test-package
.DELETE_ON_ERROR:
.SECONDARY:
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
