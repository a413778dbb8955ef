-- Other processes and scratch files, for specs.
local shell = { build = assert(os.getenv "SWITCHCL_BUILD", "run the specs with `make test`") }

function shell.quote(word)
  return "'" .. tostring(word):gsub("'", [['\'']]) .. "'"
end

-- Runs a command line with more variables. Returns stdout and stderr together, and the exit status
-- (128 + the signal, if it was killed).
function shell.run(command, env)
  local settings = {}
  for name, value in pairs(env or {}) do
    settings[#settings + 1] = ("export %s=%s;"):format(name, shell.quote(value))
  end
  local pipe = assert(io.popen(("{ %s %s\n} 2>&1"):format(table.concat(settings), command)))
  local output = pipe:read "a"
  local _, how, code = pipe:close()
  return output, how == "signal" and 128 + code or code
end

-- Runs a script in a new interpreter, in which `cl` is the module. The limit only ends a hang.
function shell.lua(script, env)
  local collector = package.loaded["spec.support.collector"] or { statement = "" } -- in a benchmark
  local chunk = shell.quote(collector.statement .. 'local cl = require "switchcl" ' .. script)
  return shell.run("timeout -k 5 300 lua5.4 -e " .. chunk, env)
end

-- Runs one of support/hosts with those arguments.
function shell.host(name, ...)
  local words = { "timeout -k 5 300", shell.quote(shell.build .. "/spec/" .. name) }
  for _, word in ipairs { ... } do words[#words + 1] = shell.quote(word) end
  return shell.run(table.concat(words, " "))
end

-- A new, empty folder. `make test` removes them all before each run.
function shell.folder()
  local root = shell.quote(shell.build .. "/spec/scratch")
  return (shell.run(("mkdir -p %s && mktemp -d -p %s"):format(root, root)):gsub("\n$", ""))
end

function shell.write(path, text)
  shell.run("mkdir -p " .. shell.quote(path:match "^(.*)/"))
  local file <close> = assert(io.open(path, "wb"))
  assert(file:write(text))
  return path
end

function shell.read(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read "a"
end

return shell
