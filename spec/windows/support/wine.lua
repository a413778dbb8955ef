-- Runs the build for Windows, in the Wine that ../run.sh has started.
local assert = require "luassert"
local shell = require "spec.support.shell"

local wine = { build = shell.build .. "/windows" }
wine.APP_DATA = ("C:/users/%s/AppData/Local/switchcl"):format(os.getenv "USER")

-- A path of this system's as Windows programs see it, and the reverse.
function wine.path(path) return "Z:" .. path end
function wine.unix(path)
  return (path:gsub("^Z:", ""):gsub("^C:", { ["C:"] = os.getenv "WINEPREFIX" .. "/drive_c" }))
end

-- A new folder with spaces and several scripts in its name.
function wine.folder()
  local folder = shell.folder() .. "/my Ядра 核 é"
  assert.equal("", (shell.run("mkdir " .. shell.quote(folder))))
  return folder
end

-- Copies one of the DLLs that are built for the specs. Returns the path for Windows.
function wine.dll(name, path)
  return wine.path(shell.write(path, shell.read(("%s/spec/%s.dll"):format(wine.build, name))))
end

function wine.copy_build(prefix)
  shell.run(("cd %s && cp -R bin lib share %s")
    :format(shell.quote(wine.build), shell.quote(prefix)))
end

local ENV = {
  LUA_PATH_5_4 = ";;Z:/usr/share/lua/5.4/?.lua;Z:/usr/share/lua/5.4/?/init.lua", -- for luassert
  LUA_CPATH_5_4 = ";;",
  WINEPATH = wine.path(wine.build) .. "/bin",
  RUSTICL_ENABLE = "", -- so that the system's loader has only PoCL's device
}

function wine.command_line(words)
  local line = { "wine" }
  for i, word in ipairs(words) do line[i + 1] = shell.quote(word) end
  return table.concat(line, " ")
end

-- Runs a shell's command line. Returns its output, without carriage returns, and its exit status.
function wine.shell(line, env)
  local settings = {}
  for _, source in ipairs { ENV, env } do
    for name, value in pairs(source) do settings[name] = value end
  end
  local output, status = shell.run(line, settings)
  return output:gsub("\r\n", "\n"), status
end

-- The limit only ends a hang.
function wine.run(words, env)
  return wine.shell("timeout -k 5 600 " .. wine.command_line(words), env)
end

function wine.must(words, env)
  local output, status = wine.run(words, env)
  assert(status == 0, ("exit status %d: %s"):format(status, output))
  return output
end

wine.LUA = wine.build .. "/bin/lua.exe"

-- The words that run a script in which `cl` is the module, and `case` reads one of support/cases.
-- It goes in a file, since lua.exe does not take its arguments in UTF-8.
function wine.lua_words(script)
  local prelude = [[local cl = require "switchcl" io.stdout:setvbuf "no"
    local function case(name) return io.open("spec/support/cases/" .. name .. ".cl"):read "a" end ]]
  return { wine.LUA, shell.write(shell.folder() .. "/script.lua", prelude .. script) }
end

-- The same words for a copy of the build, and the folder of its programs.
function wine.lua_words_in_copy(script)
  local words, copy = wine.lua_words(script), shell.folder()
  wine.copy_build(copy)
  words[1] = copy .. "/bin/lua.exe"
  return words, copy .. "/bin"
end

function wine.lua(script, env) return wine.must(wine.lua_words(script), env) end

-- Starts a program, and once it has printed "ready" runs a shell's command, in which $host is its
-- process.
function wine.when_ready(words, command)
  return wine.shell(([[log=%s/log; %s > "$log" 2>&1 & host=$!
    until grep -qs ready "$log" || ! kill -0 $host; do sleep 0.1; done
    %s
    timeout 300 tail --pid=$host -f /dev/null || kill -KILL $host
    wait $host; status=$?; cat "$log"; exit $status]])
    :format(shell.quote(shell.folder()), wine.command_line(words), command))
end

return wine
