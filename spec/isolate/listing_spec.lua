local cl = require "switchcl"
local expect = require "spec.support.expect"
local faults = require "spec.support.faults"
local json = require "dkjson"
local shell = require "spec.support.shell"

-- The runtimes by name, with the unreliable driver before Oclgrind.
local function list(env, timeout)
  env.OCL_ICD_FILENAMES, env.OCL_ICD_VENDORS = faults.UNRELIABLE, faults.library "oclgrind"
  env.SWITCHCL_WELL_KNOWN = "0"
  local found = {}
  for _, runtime in ipairs(json.decode(faults.script(([[
    print(require("dkjson").encode(cl.runtimes { timeout = %s }))
    assert(#faults.children() == 0)]]):format(timeout), env))) do
    found[runtime.name] = runtime
  end
  return found
end

describe("a driver that fails as it loads", function()
  for fault, reason in pairs {
    ["load-crash"] = "died of SIGSEGV as it loaded",
    ["load-exit"] = "exited with status 7 as it loaded",
    ["load-hang"] = "was stopped at its deadline of 3 s as it loaded",
  } do
    it("is listed with the reason, beside those that work: " .. fault, function()
      local found = list(faults.env(fault), fault == "load-hang" and 3 or nil)
      assert.is_false(found.unreliable.ok)
      expect.text(found.unreliable.reason, reason)
      assert.is_true(found.oclgrind.ok)
    end)
  end

  it("is told the whole deadline, also after another has used it up", function()
    local twin = shell.write(shell.folder() .. "/libtwin.so", shell.read(faults.UNRELIABLE))
    local env = faults.env "load-hang"
    env.OCL_ICD_FILENAMES, env.OCL_ICD_VENDORS = faults.UNRELIABLE, twin
    env.SWITCHCL_WELL_KNOWN, env.CONDA_PREFIX = "0", ""
    local output = faults.script(
      "for _, found in ipairs(cl.runtimes { timeout = 0.25 }) do print(found.reason) end", env)
    assert.matches("unreliable was stopped at its deadline of 0.25 s.*twin was stopped at its " ..
      "deadline of 0.25 s", output)
  end)

  it("makes open return an error", function()
    for fault, expected in pairs { ["load-crash"] = "crash", ["load-hang"] = "timeout" } do
      local device, message, kind = cl.open {
        runtime = faults.UNRELIABLE, env = faults.env(fault),
        timeout = expected == "timeout" and 0.3 or nil,
      }
      assert.is_nil(device)
      assert.equal(expected, kind)
      expect.text(message, "cannot open unreliable", "as it loaded")
    end
  end)

  it("is not opened half described, if it dies when asked about its device", function()
    local device, message, kind =
      cl.open { runtime = faults.UNRELIABLE, env = faults.env "query-crash" }
    assert.is_nil(device)
    assert.equal("crash", kind)
    expect.text(message, "lost count")
  end)

  it("leaves one report however often it is listed, and spares the other drivers' cache", function()
    local env, home = faults.home(faults.env "load-crash")
    for _ = 1, 3 do expect.text(list(env).unreliable.reason, "no firmware") end
    assert.equal(1, #faults.lines("ls " .. shell.quote(home .. "/data/switchcl/crashes")))
    assert.same({ "1" }, faults.lines("ls " .. shell.quote(home .. "/cache/switchcl/drivers")))
  end)
end)
