-- freeze.lua SOURCES: makes the folder of the release that is built in $BUILD. See README.md.
local cl = require "switchcl"
local releases = require "spec.release.releases"
local shell = require "spec.support.shell"

local FOLDER = "spec/release/" .. cl.version
local ENV = { FROM = assert(arg[1], "name the folder of the release's sources"), TO = FOLDER,
  BUILD = shell.build, VERSION = cl.version, HOME = shell.folder(), LC_ALL = "C" }

local function run(command) return releases.lines("set -e; " .. command, ENV) end
local function save(name, lines)
  shell.write(FOLDER .. "/" .. name, table.concat(lines, "\n") .. "\n")
end

run [[mkdir "$TO" "$TO/examples"
  cp -R "$FROM/include" "$TO"
  cp "$FROM"/examples/*.lua "$FROM"/examples/octave/*.m "$TO/examples"]]

save("symbols.txt", run [[nm -D --defined-only "$BUILD/lib/libswitchcl.so.0" |
  awk '$2 != "A" { sub(/@.*/, "", $3); print $3 }' | sort]])
save("octave.txt", run [[tar -tf "$BUILD/switchcl-$VERSION.tar.gz" |
  sed -n '/private\|+\|__/d; s|.*/inst/\(.*\)\.m$|\1|p' | sort]])
save("commands.txt", require "spec.release.facts.commands"())
save("seeds.txt", require "spec.release.facts.seeds"())
save("lua.txt", require "spec.release.facts.lua"(table.concat(
  run [[find "$FROM/lua" "$FROM/src" -type f -exec cat {} +]], "\n")))

-- A driver's binary names the working directory.
run [[top=$PWD; cd /
  XDG_CACHE_HOME="$HOME/cache" XDG_DATA_HOME="$HOME/data" \
    lua5.4 "$top/spec/release/freeze_stored.lua" "$top/$TO/stored"]]
