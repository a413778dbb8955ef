local expect = require "spec.support.expect"
local shell = require "spec.support.shell"

local PAGE = shell.read "docs/switchcl.1":gsub("\\%-", "-")

local function set_of(text, pattern)
  local set = {}
  for word in text:gmatch(pattern) do set[word] = true end
  return set
end

-- The options that begin the lines of a help text, or of the page's tags.
local function options_in(lines)
  return set_of(" " .. table.concat(lines, " "), " (%-%-?%a[%w-]*)")
end

local function collect(text, pattern)
  local found = {}
  for part in text:gmatch(pattern) do found[#found + 1] = part end
  return found
end

local function help_of(command)
  local help, status = shell.run(("switchcl %s --help"):format(command))
  assert.equal(0, status, help)
  return help
end

local function options_of(help) return options_in(collect(help, "\n +(%-%S+,? ?%-?%S*)")) end
local function tags_of(section) return collect(section, "\n%.TP\n%.B[IR]? ([^\n]*)") end

describe("docs/switchcl.1", function()
  local overview = help_of ""
  local commands = collect(overview:match "Commands:(.*)", "\n   (%l+)")

  it("has the commands and the options of switchcl --help", function()
    assert.is_true(#commands >= 7)
    assert.same(commands, collect(PAGE, '\n%.SS "?(%l+)'))
    assert.same(options_of(overview), options_in(tags_of(PAGE:match "%.SH OPTIONS(.-)\n%.SH")))
  end)

  for _, command in ipairs(commands) do
    it(("has the summary, actions and options of switchcl %s --help"):format(command), function()
      local help = help_of(command)
      local section = PAGE:match('\n%.SS "?' .. command .. "[^\n]*(.-)\n%.S[SH]")
      expect.text(section:gsub("%s+", " "), (help:match "\n\n(.-)\n\n":gsub("%s+", " ")))
      local documented = options_in(tags_of(section))
      documented["-h"], documented["--help"] = true, true
      assert.same(options_of(help), documented)
      assert.same(set_of(help:match "Arguments:\n   {(.-)}" or "", "[^,]+"),
        set_of(section, "\n%.TP\n%.BR? (%l+)"))
    end)
  end

  it("has each variable of switchcl's that the code reads, and no other", function()
    -- With SWITCHCL_RUN_..., `switchcl run` speaks to the library in the program that it starts.
    local code = shell.run(
      [[grep -rhoE '["{]SWITCHCL_[A-Z_]+[":]' src lua --exclude-dir=octave --exclude-dir=install \
        --exclude-dir=windows | grep -v _RUN_]])
    assert.same(set_of(code, "SWITCHCL_[%u_]+"), set_of(PAGE, "SWITCHCL_[%u_]+"))
  end)

  it("is formatted without a warning", function()
    assert.same({ "", 0 }, { shell.run "groff -man -Tutf8 -ww -z docs/switchcl.1" })
  end)
end)
