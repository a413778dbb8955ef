local expect = require "spec.support.expect"
local faults = require "spec.support.faults"
local json = require "dkjson"
local shell = require "spec.support.shell"

describe("switchcl doctor", function()
  local env, vendors
  before_each(function()
    env, vendors = faults.home(faults.env "banner"), shell.folder()
    env.OCL_ICD_VENDORS, env.SWITCHCL_WELL_KNOWN = vendors, "0"
  end)

  it("says what is installed, and probes each device", function()
    shell.write(vendors .. "/a.icd", faults.library "oclgrind")
    shell.write(vendors .. "/b.icd", faults.library "rusticl")
    local output, status = shell.run("switchcl doctor", env)
    assert.equal(0, status, output)
    expect.text(output, faults.library "oclgrind", "libclblast.so.1", "oclgrind device 1",
      "rusticl device 1")
    assert.equal(11, select(2, output:gsub("  passed  ", "")))
    assert.matches("f64 +absent", output)
  end)

  it("says what was rejected, and how to mend it", function()
    local gone = shell.write(vendors .. "/gone.icd", "/nowhere/libgone.so")
    local empty = shell.write(vendors .. "/empty.icd", "\n")
    shell.write(vendors .. "/rusticl.icd", faults.library "rusticl")
    shell.write(vendors .. "/unreliable.icd", faults.UNRELIABLE)
    env.UNRELIABLE_FAULT, env.RUSTICL_ENABLE = "load-crash", ""
    env.SWITCHCL_CLBLAST = "libabsent.so"
    local output, status = shell.run("switchcl doctor", env)
    assert.equal(1, status)
    expect.text(output, "correct or remove " .. gone, "the one line of " .. empty, "RUSTICL_ENABLE",
      "SIGSEGV as it loaded", "Update the driver", "apt install libclblast1",
      "No OpenCL runtime works", "apt install pocl-opencl-icd")
  end)

  it("reports a failed probe, goes on, and stores the verdict", function()
    shell.write(vendors .. "/unreliable.icd", faults.UNRELIABLE)
    env.UNRELIABLE_FAULT = "banner vector-arrays"
    local output, status = shell.run("switchcl doctor --json", env)
    assert.equal(1, status)
    local device = json.decode(output).devices[1]
    assert.equal("unreliable 1", device.driver)
    assert.equal(#require("switchcl.probes").NAMES, #device.probes)
    for _, probe in ipairs(device.probes) do
      assert.equal(probe.name ~= "vector-arrays" and not probe.absent, probe.passed, probe.detail)
    end
    expect.text(device.probes[2].remedy, "arrays of scalars")
    assert.equal("false\n",
      faults.script('print(assert(cl.open "unreliable"):verdict "vector-arrays")', env))
    assert.matches("vector%-arrays +FAILED +crash: ", (shell.run("switchcl doctor", env)))
  end)

  it("checks every family of kernels with --thorough, and writes a report", function()
    local profiles, path = require "spec.support.profiles", shell.folder() .. "/a report.json"
    local command = "switchcl doctor --thorough --runtime " .. profiles.LIBRARY
      .. " --only 'gemm, f' --only 'cumsum along memory, f32' "
      .. "--only 'axpy on CLBlast, f32' --report "
    local small = profiles.env("embedded", { drop = "group_scan" })
    small.SWITCHCL_CLBLAST = "libabsent.so"
    local output, status = shell.run(command .. shell.quote(path), small)
    assert.equal(1, status)
    expect.text(output, "FAILED  cumsum along memory, f32", "kernel 'group_scan'", path)
    local device, verdicts = json.decode(shell.read(path)).devices[1], {}
    assert.equal("Vivante Corporation", device.properties.vendor)
    for _, check in ipairs(device.checks) do
      verdicts[check.name] = check.verdict
      assert.is_true(check.verdict ~= "failed" or check.name:find "^cum" ~= nil, check.detail)
    end
    assert.same({ "passed", "absent", "absent", "failed" }, { verdicts["gemm, f32"],
      verdicts["gemm, f64"], verdicts["blas axpy on CLBlast, f32"],
      verdicts["cumsum along memory, f32"] })
    output, status = shell.run(command .. "/nowhere/report.json", small)
    assert.equal(1, status)
    assert.matches("^switchcl: runtime: cannot write the report to /nowhere", output)
  end)

  it("reports a limit on the size of files, and keeps the report that it had", function()
    local path = shell.write(shell.folder() .. "/report.json", "{}")
    faults.script(([[
      local thorough = require "switchcl.cli.thorough"
      faults.host.limit_files(10)
      require "spec.support.expect".error("runtime", function()
        thorough.save(%q, { version = "longer than the limit" })
      end, "File too large")]]):format(path), env)
    assert.equal("{}", shell.read(path))
  end)

  it("probes one runtime alone, and says so if it will not open", function()
    local output, status = shell.run("switchcl doctor --json --runtime oclgrind")
    assert.equal(0, status)
    assert.equal(1, #json.decode(output).devices)
    output, status = shell.run("switchcl doctor --runtime nonesuch", env)
    assert.equal(1, status)
    expect.text(output, "no runtime is called 'nonesuch'")
  end)
end)

describe("every command", function()
  it("has --help, which names --json", function()
    for _, name in ipairs { "list", "doctor", "build", "bench", "tune", "cache" } do
      local output, status = shell.run(("switchcl %s --help"):format(name))
      assert.equal(0, status)
      expect.text(output, "Usage: switchcl " .. name, "--json")
    end
  end)
end)
