local cl = require "switchcl"
local devices = require "spec.support.devices"
local expect = require "spec.support.expect"
local faults = require "spec.support.faults"
local shell = require "spec.support.shell"
local support = require "spec.profile.support"

local BAD = "\239\191\189" -- U+FFFD

describe("a profile's trace", function()
  local x = devices.shared("oclgrind", false):ones(2)
  local function from_file(name)
    return cl.profile(assert(load("(...):assign(1)", "@" .. name)), x)
  end

  -- Each name, and how the trace and the table have it if not as it is.
  for _, case in ipairs {
    { [["},{"ph":"X"}] \u0041 \ %s %n </script>]] },
    { "caf\195\169 \226\130\172 \240\159\152\128" },
    { "a\nb\r\27[2J\127\194\155", table = ("a?b??[2J??"):gsub("%?", BAD) },
    { "caf\233", trace = "caf" .. BAD },
    { "\192\175 \237\160\128 \244\144\128\128 \226\130",
      trace = ("?? ??? ???? ??"):gsub("%?", BAD) },
    { "\195\169" .. ("d"):rep(254), trace = BAD .. ("d"):rep(254) },
  } do
    it(("keeps the name %s as text"):format(case[1]:sub(1, 20):gsub("[^ -~]", "?")), function()
      local report = from_file(case[1])
      local fill = support.where(support.slices_of(report), { cat = "fill" })
      assert.same({ 1, case.trace or case[1] }, { #fill, fill[1].file })
      expect.text(tostring(report), "  " .. (case.table or case.trace or case[1]) .. ":1\n")
    end)
  end

  it("and its table have decimal points under a locale with a decimal comma", function()
    local folder = shell.folder()
    assert.same({ "", 0 },
      { shell.run("localedef -i de_DE -f ISO-8859-1 " .. shell.quote(folder .. "/de")) })
    local output = faults.script(([[
      assert(os.setlocale "de")
      local device = cl.open { runtime = "oclgrind", isolate = false }
      local report = cl.profile(device.ones, device, 300)
      report:save %q
      print(report)]]):format(folder .. "/trace.json"), { LOCPATH = folder })
    expect.text(output, "1.20 kB")
    assert.equal(1, #support.where(support.slices(folder .. "/trace.json"), { cat = "fill" }))
  end)

  it("replaces a file whole, or leaves it as it was", function()
    local path = shell.write(shell.folder() .. "/trace.json", "precious")
    local output = shell.run("ulimit -f 1; $SWITCHCL_LUA -e " .. shell.quote(([[
      local cl = require "switchcl"
      local x = cl.open { runtime = "oclgrind", isolate = false }:ones(2)
      cl.profile(function() for _ = 1, 50 do x:assign(1) end end):save %q]]):format(path)))
    expect.text(output, "cannot save " .. path .. ": File too large")
    assert.same({ "precious", { path } }, { shell.read(path), faults.files(path:match "(.*)/") })
    from_file "a":save(path)
    assert.equal(2, #support.slices(path))
    expect.error("argument", function() from_file "a":save(path:match "(.*)/") end, "regular file")
  end)
end)
