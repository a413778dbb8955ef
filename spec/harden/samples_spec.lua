-- Runs the manual's samples as they stand. What a page takes as given is in samples/PAGE.lua and
-- samples/PAGE.h. Octave's samples are run by its own specs.
local faults = require "spec.support.faults"
local shell = require "spec.support.shell"

local TOP = faults.lines("pwd")[1]

-- Those of one language, each with the number of its first line.
local function samples_in(page, language)
  local samples, open, number = {}, nil, 0
  for line in io.lines(page) do
    number = number + 1
    local fence = line:match "^%s*```(%w*)"
    if fence then
      open = not open and { line = number + 1 } or nil
      samples[#samples + 1] = open and fence == language and open or nil
    elseif open then
      open[#open + 1] = line
    end
  end
  return samples
end

local function given(page, suffix)
  local path = ("%s/spec/harden/samples/%s%s"):format(TOP, page:match "([^/]*)%.md$", suffix)
  local file = io.open(path)
  return file and file:close() and path
end

-- Runs in a new folder, which is also the home.
local function run(command, folder, runtime)
  folder = folder or shell.folder()
  local output, status = shell.run(
    ("cd %s && timeout 600 sh -ec %s"):format(shell.quote(folder), shell.quote(command)),
    { SWITCHCL_RUNTIME = runtime or "pocl", HOME = folder, XDG_DATA_HOME = folder })
  assert(status == 0, ("exit status %d:\n%s"):format(status, output))
  return output
end

-- A page is one script, with each line where it is on the page.
local function run_lua(page, samples)
  local lines, folder, preamble = {}, shell.folder(), given(page, ".lua")
  for _, sample in ipairs(samples) do
    for i = #lines + 1, sample.line - 1 do lines[i] = "" end
    table.move(sample, 1, #sample, sample.line, lines)
  end
  if preamble then lines[1] = ("dofile %q"):format(preamble) end
  shell.write(folder .. "/" .. page, table.concat(lines, "\n"))
  run("$SWITCHCL_LUA " .. page, folder, "oclgrind") -- which builds in a tenth of PoCL's time
end

-- One without `main` becomes its body. It must print no error.
local function run_c(page, sample)
  local head, body, folder, preamble = {}, {}, shell.folder(), given(page, ".h")
  for _, line in ipairs(sample) do table.insert(line:find "^#" and head or body, line) end
  body = table.concat(body, "\n")
  if not body:find "%f[%w]main%(" then body = "int main(void) {\n" .. body .. "\n}" end
  shell.write(folder .. "/sample.c", table.concat(head, "\n") .. "\n" .. body .. "\n")
  local library = shell.quote(shell.build .. "/lib")
  assert.equal("", run(("cc -Wall -Wno-unused -I%s -include stdio.h %s sample.c -L%s -Wl,-rpath,%s "
    .. "-lswitchcl -ldl && ./a.out > /dev/null"):format(shell.quote(TOP .. "/include"),
    preamble and "-include " .. shell.quote(preamble) or "", library, library), folder))
end

local makefiles = table.concat(faults.lines "cat Makefile $(find src spec -name '*.mk')", "\n")

local function has_goal(line)
  local goal = line:match "make +(%l[%l-]*)" or "all"
  assert(makefiles:find("\n" .. goal .. ":", 1, true), "make has no goal " .. goal)
  return "true"
end

local function has_script(line)
  return "test -f " .. shell.quote(TOP .. "/" .. assert(line:match "spec/[%w_/]+%.[lp]%a+"))
end

local function as_written(line) return line end
local function left_out() return "true" end

-- What runs for a line. Some would take minutes, or change the system.
local SHELL_RULES = {
  { "^switchcl tune %-", function(line) return line .. " --help" end },
  { "^switchcl ", as_written }, { "^export ", as_written }, { "^%u+=%S*$", as_written },
  { "^make%f[%A]", has_goal }, { "^sudo make ", has_goal }, { "^[%u_]+=%S* make ", has_goal },
  { "^spec/support/env.sh ", has_script },
  { "^pip install ", left_out }, { "^sudo apt ", left_out }, { "^octave ", left_out },
  { "^$", left_out },
}

local function command_for(line)
  for _, rule in ipairs(SHELL_RULES) do
    if line:find(rule[1]) then return rule[2](line) end
  end
  error("SHELL_RULES does not say whether this is safe to run: " .. line)
end

local function run_shell(_, sample)
  local commands = {}
  for i, line in ipairs(sample) do commands[i] = command_for((line:gsub("%s*%f[#]# .*", ""))) end
  run(table.concat(commands, "\n"))
end

describe("the samples", function()
  for _, page in ipairs(faults.lines "ls README.md docs/*.md") do
    local scripts = samples_in(page, "lua")
    if #scripts > 0 then
      it("in Lua of " .. page .. " run", function() run_lua(page, scripts) end)
    end
    for language, runner in pairs { c = run_c, sh = run_shell } do
      for _, sample in ipairs(samples_in(page, language)) do
        it(("at %s:%d run"):format(page, sample.line), function() runner(page, sample) end)
      end
    end
  end
end)

-- examples_spec.lua and the specs of embedding, Octave and Lua's hosts know what theirs print.
describe("the examples", function()
  local checked = shell.read "spec/examples_spec.lua"
  local others = table.concat(faults.lines "cat spec/embed/*.lua spec/octave/*.lua spec/lua/*.lua",
    "\n")

  for _, path in ipairs(faults.lines "find examples -type f ! -name '*.h' | sort") do
    local name, suffix = path:match "([^/]+)(%.%w+)$"
    local host = path:match "^examples/love" or path:match "^examples/neovim"
    if suffix ~= ".lua" or host then
      it(path .. " is named by a spec", function() assert(others:find(host or name, 1, true)) end)
    elseif not (checked:find("%f[%w_]" .. name .. " = ") or checked:find(path, 1, true)) then
      it(path .. " runs", function()
        run("$SWITCHCL_LUA " .. shell.quote(TOP .. "/" .. path))
      end)
    end
  end
end)
