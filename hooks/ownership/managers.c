/* Where package managers keep what they install. This is C, and not JSON, because nearly every
 * hook call reads all of it. */
#include "hooks/ownership/dependency.h"

#define PATCH_CARGO "copy the crate into the project, and name the copy under [patch] in Cargo.toml"
#define PATCH_COCOAPODS                                                                            \
    "copy the pod into the project, and name the copy with `:path` in the Podfile"
#define PATCH_COMPOSER "name a copy as a `path` repository in composer.json"
#define PATCH_GO "copy the module into the project, and name the copy with `replace` in go.mod"
#define PATCH_HEX "name a copy with `path:` and `override: true` in mix.exs"
#define PATCH_RUBYGEMS                                                                             \
    "copy the gem into the project, and name the copy with `path:` in the Gemfile"
#define PATCH_SWIFTPM "run `swift package edit`"
#define PATCH_PUB "name a copy under `dependency_overrides` in pubspec.yaml"

const Manager managers[] = {
    {"npm, pnpm, Yarn or Bun", .folders = "node_modules",
     /* No package's name starts with a dot, but the managers' own stores do. */
     .except = ".cache /.* !/.bin !/.pnpm !/.bun !/.deno !/.store !/.ignored* !/.yarn-* "
               "!/.modules.yaml !/.package-lock.json",
     .patching = "run `pnpm patch` or `yarn patch`, or name a copy under `overrides` in "
                 "package.json"},
    {"Bower or jspm", .folders = "bower_components jspm_packages"},
    {"pnpm", .folders = "pnpm/store/v[0-9]* .pnpm-store",
     .variables = "PNPM_HOME/store npm_config_store_dir", .patching = "run `pnpm patch`"},
    {"Yarn",
     .folders = ".yarn/unplugged .yarn/cache *yarn/berry/cache .cache/yarn Library/Caches/Yarn",
     .variables = "YARN_GLOBAL_FOLDER/cache YARN_CACHE_FOLDER XDG_CACHE_HOME/yarn",
     .patching = "run `yarn patch`"},
    {"Bun", .folders = ".bun/install/cache",
     .variables = "BUN_INSTALL/install/cache BUN_INSTALL_CACHE_DIR"},
    {"Python", .folders = "site-packages dist-packages", .variables = "PIP_TARGET",
     .except = "__pycache__ *.pyc",
     .patching = "copy the package into the project, and install the copy with `pip install -e` "
                 "or [tool.uv.sources]"},
    {"uv", .folders = ".cache/uv uv/archive-v[0-9]* share/uv/python share/uv/tools",
     .variables = "UV_CACHE_DIR XDG_CACHE_HOME/uv UV_PYTHON_INSTALL_DIR UV_TOOL_DIR"},
    {"Cargo", .folders = ".cargo/registry .cargo/git",
     .variables = "CARGO_HOME/registry CARGO_HOME/git", .patching = PATCH_CARGO},
    {"Cargo", .folders = "registry/src/*/* git/checkouts/*/*", .markers = ".cargo-ok",
     .patching = PATCH_CARGO},
    {"Cargo", .folders = "*", .markers = ".cargo-checksum.json", .patching = PATCH_CARGO},
    {"Go", .folders = "go/pkg/mod", .variables = "GOPATH/pkg/mod GOMODCACHE", .patching = PATCH_GO},
    {"Go", .folders = "pkg/mod *@v[0-9]*", .markers = "cache/download .../cache/download",
     .patching = PATCH_GO},
    {"Go", .folders = "vendor", .markers = "modules.txt", .patching = PATCH_GO},
    {"RubyGems", .folders = "gems", .markers = "../specifications", .patching = PATCH_RUBYGEMS},
    {"RubyGems", .folders = "bundler/gems", .markers = "../../specifications",
     .patching = PATCH_RUBYGEMS},
    {"RubyGems", .folders = ".gem/ruby share/gem/ruby vendor/bundle/ruby",
     .variables = "GEM_HOME/gems GEM_HOME/bundler/gems GEM_PATH/gems BUNDLE_PATH/ruby",
     .patching = PATCH_RUBYGEMS},
    {"SwiftPM", .folders = ".build/checkouts .build/registry/downloads SourcePackages/checkouts",
     .variables = "SWIFTPM_BUILD_DIR/checkouts", .patching = PATCH_SWIFTPM},
    {"SwiftPM", .folders = "checkouts", .markers = "../workspace-state.json",
     .patching = PATCH_SWIFTPM},
    {"SwiftPM", .folders = "registry/downloads", .markers = "../../workspace-state.json",
     .patching = PATCH_SWIFTPM},
    {"CocoaPods", .folders = "Pods", .markers = "Manifest.lock", .patching = PATCH_COCOAPODS},
    {"CocoaPods", .folders = "Library/Caches/CocoaPods .cocoapods/repos",
     .variables = "CP_HOME_DIR/repos CP_HOME_DIR/cache CP_CACHE_DIR CP_REPOS_DIR",
     .patching = PATCH_COCOAPODS},
    {"Maven", .folders = ".m2/repository"},
    {"Maven", .folders = "[0-9]*", .markers = "_remote.repositories"},
    {"Gradle", .folders = "caches/modules-2"},
    {"Composer", .folders = "*", .markers = "composer/installed.json", .patching = PATCH_COMPOSER},
    {"Composer", .variables = "COMPOSER_VENDOR_DIR", .patching = PATCH_COMPOSER},
    {"pub", .folders = ".pub-cache", .variables = "PUB_CACHE", .patching = PATCH_PUB},
    {"pub", .folders = "hosted git", .markers = "../hosted-hashes", .patching = PATCH_PUB},
    {"Hex", .folders = "deps/*", .markers = ".hex hex_metadata.config", .patching = PATCH_HEX},
    {"Hex", .folders = ".hex/packages .cache/hex/packages",
     .variables = "HEX_HOME/packages MIX_DEPS_PATH", .patching = PATCH_HEX},
    {"Terraform",
     .folders = ".terraform/modules .terraform/providers .terraform.d/plugin-cache "
                ".terragrunt-cache",
     .variables = "TF_DATA_DIR/modules TF_PLUGIN_CACHE_DIR",
     .patching = "copy the module into the project, and name the copy as its `source`"},
    {"CMake", .folders = "_deps/*-src", .variables = "CPM_SOURCE_CACHE",
     .patching = "give FetchContent_Declare a PATCH_COMMAND, or set "
                 "FETCHCONTENT_SOURCE_DIR_<NAME> to a copy"},
    {"vcpkg", .folders = "vcpkg_installed vcpkg/installed vcpkg/buildtrees vcpkg/packages",
     .variables = "VCPKG_ROOT/installed VCPKG_ROOT/buildtrees", .patching = "add an overlay port"},
    {"Conan", .folders = ".conan2/p .conan/data", .variables = "CONAN_HOME/p",
     .patching = "run `conan editable add` on a copy"},
    {"NuGet", .folders = ".nuget/packages", .variables = "NUGET_PACKAGES"},
    {"PlatformIO",
     .folders = ".pio/libdeps .platformio/packages .platformio/platforms .platformio/lib",
     .variables = "PLATFORMIO_CORE_DIR/packages",
     .patching = "copy the library into the project's lib folder"},
    {"ESP-IDF", .folders = "managed_components .espressif/tools",
     .patching = "move the component into the project's components folder"},
    {"Unity", .folders = "Library/PackageCache",
     .patching = "copy the package into the project's Packages folder"},
    {"Deno", .folders = ".cache/deno Library/Caches/deno", .variables = "DENO_DIR",
     .patching = "name a copy under `links` in deno.json"},
    {"Ansible", .folders = ".ansible/collections .ansible/roles"},
    {"Ansible", .folders = "ansible_collections/*/*", .markers = "MANIFEST.json"},
    {"Carthage", .folders = "Carthage/Checkouts"},
    {"rustup", .folders = ".rustup/toolchains", .variables = "RUSTUP_HOME/toolchains"},
    {"mise", .folders = "share/mise/installs", .variables = "MISE_DATA_DIR/installs"},
    {"a coding agent's plugins",
     .folders = ".claude/plugins/cache .claude/plugins/marketplaces .codex/plugins/cache "
                ".cursor/plugins/cache .copilot/installed-plugins",
     .variables = "CLAUDE_CONFIG_DIR/plugins/cache CODEX_HOME/plugins/cache"},
    {"a coding agent's plugins", .folders = ".gemini/extensions/*",
     .markers = ".gemini-extension-install.json"},
    {"an editor's extensions", .folders =
                                   ".vscode/extensions .vscode-*/extensions .cursor/extensions "
                                   ".cursor-server/extensions .windsurf/extensions share/nvim/lazy "
                                   "share/nvim/mason .emacs.d/elpa [Zz]ed/extensions/installed"},
};

const size_t manager_count = COUNT_OF(managers);

const char tool_checkouts[] =
    "homebrew Homebrew .linuxbrew .nvm nvm .pyenv .rbenv .nodenv .goenv .tfenv "
    ".jenv .asdf .rvm .sdkman .oh-my-zsh .fzf flutter emsdk vcpkg depot_tools "
    "esp-idf";
