-- make test-install: an ordinary user builds switchcl by each route, from what `make dist` packed
-- or from a git repository of it, into a folder with a space in its name. They delete the source,
-- and then use what is installed.
local User = require "spec.install.user"
local cl = require "switchcl"
local shell = require "spec.support.shell"

local RELEASE = "switchcl-" .. cl.version
local TARBALL = ("%s/dist/%s.tar.gz"):format(shell.build, RELEASE)

-- No server is asked: the system's packages stand for the two rocks that switchcl depends on.
local CONFIGURATION = [[
  rocks_servers = {}
  rocks_provided = { argparse = "0.7.1-1", dkjson = "2.6-1" }]]

local PRELUDE = [[
  PATH=$HOME/conda/bin:$PATH
  rocks() { luarocks --lua-version "$VERSION" "$@"; }
  commit() { git init -q && git add . && git -c user.name=spec -c user.email= commit -qm source; }
]]

local FROM_ARCHIVE = 'make rock LUA=lua$VERSION; rocks --tree "$P" install build/dist/*.src.rock'
local FROM_GIT = [[
  commit
  mkdir -p build
  for rockspec in *.rockspec; do
    sed "s|url = .*|url = 'git+file://$PWD' }|" $rockspec > build/$rockspec
  done
  cd build
  rocks --tree "$P" install *.rockspec]]

-- A new user, the prefix, and a function that runs commands with the prefix in $P.
local function newcomer(version)
  local user = User.new()
  local prefix = user.home .. "/my prefix"
  shell.write(user.home .. "/source.tar.gz", shell.read(TARBALL))
  local env = { P = prefix, LUAROCKS_CONFIG = shell.write(user.home .. "/rocks", CONFIGURATION),
    VERSION = version, MAKEFLAGS = "-j" .. shell.run "nproc":match "%d+" }
  return user, prefix, function(script) return user:run(PRELUDE .. script, env) end
end

-- Debian 12 has no Lua 5.5, and its LuaRocks does not know that version. Returns the interpreter.
local function install_newest(user, run)
  local output, status = shell.run(
    ("micromamba create -q -y -p %s/conda -c conda-forge lua=5.5 luarocks"):format(user.home))
  assert.equal(0, status, output)
  run [[mkdir -p bin "$P/share/lua/5.5"; ln -s ../conda/bin/lua bin/lua5.5
    cp /usr/share/lua/5.4/argparse.lua /usr/share/lua/5.4/dkjson.lua "$P/share/lua/5.5"]]
  return user.home .. "/bin/lua5.5"
end

local function build(run, commands)
  run(("tar -xzf source.tar.gz; (cd %s\n%s\n); rm -rf %s"):format(RELEASE, commands, RELEASE))
end

-- Each starts in the source.
local ROUTES = {
  { "make install #make", 'make install PREFIX="$P"' },
  { "make install with DESTDIR, in a clone of a git URL #destdir", [[
    commit
    git clone -q "file://$PWD" clone
    make -C clone install DESTDIR="$PWD/stage" PREFIX="$P"
    mv "stage$P" "$P"]] },
  { "luarocks make #luarocks", 'rocks --tree "$P" make' },
  { "a source rock, then a binary rock packed from that #rock", [[
    make rock
    cd build/dist
    rocks --tree "$PWD/first" install *.src.rock
    rocks --tree "$PWD/first" pack switchcl
    rocks --tree "$P" install *.linux-*.rock]] },
}

for _, route in ipairs(ROUTES) do
  local name, commands = table.unpack(route)
  it("switchcl works when installed by " .. name, function()
    local user, prefix, run = newcomer "5.4"
    finally(function() user:remove() end)
    build(run, commands)
    user:try(prefix, "pocl")
    user:try_without_runtime(prefix)

    run(commands:find "rocks" and 'rocks --tree "$P" remove switchcl'
      or ('tar -xzf source.tar.gz; make -C %s uninstall PREFIX="$P"'):format(RELEASE))
    assert.equal("", run 'find "$P" ! -type d ! -name manifest')
  end)
end

for _, version in ipairs { "5.1", "5.2", "5.3", "5.4", "5.5" } do
  for _, source in ipairs { { "the archive", FROM_ARCHIVE }, { "a git URL", FROM_GIT } } do
    local name, commands = table.unpack(source)
    it(("the rock for Lua %s works when built from %s #rocks"):format(version, name), function()
      local user, prefix, run = newcomer(version)
      finally(function() user:remove() end)
      local lua = version == "5.5" and install_newest(user, run) or "lua" .. version
      build(run, commands)
      user:try(prefix, "oclgrind", lua)
      if version == "5.1" then user:try(prefix, "oclgrind", "luajit") end
    end)
  end
end

it("the modules of several Luas share a prefix, and leave it one by one #luas", function()
  local user, prefix, run = newcomer "5.4"
  local luas = { "luajit", "lua5.2", "lua5.3", "lua5.4" }
  finally(function() user:remove() end)
  local function make(goal, lua)
    run(('make -C %s %s PREFIX="$P" LUA=%s'):format(RELEASE, goal, lua))
  end
  run "tar -xzf source.tar.gz"
  for _, lua in ipairs(luas) do make("install", lua) end
  for _, lua in ipairs(luas) do
    user:try(prefix, "oclgrind", lua)
    if lua == "luajit" then user:try(prefix, "oclgrind", "lua5.1") end -- the same binary
    make("uninstall", lua)
  end
  assert.equal("", run 'find "$P" ! -type d')
end)

it("the archive has each file that git tracks #tracked", function()
  local missing = 'git ls-files | grep -Fxv -e "$(tar -tzf "$TARBALL" | cut -d/ -f2-)"'
  assert.same({ "", 1 }, { shell.run(missing, { TARBALL = TARBALL }) })
end)
