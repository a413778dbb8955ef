local cl = require "switchcl"
local expect = require "spec.support.expect"
local json = require "dkjson"
local keep = require("spec.support.portable").keep
local mock = require "spec.support.mock"
local shell = require "spec.support.shell"

-- Only what `env` adds is found, whatever drivers this system has.
local function alone(env)
  local all = { OPENCL_VENDOR_PATH = shell.folder(), OCL_ICD_VENDORS = "", OCL_ICD_FILENAMES = "",
    CONDA_PREFIX = "", SWITCHCL_WELL_KNOWN = "0" }
  for name, value in pairs(env) do all[name] = value end
  return all
end

-- The runtimes by name, and the names of those that work.
local function survey(env)
  local output = shell.lua('print(require "dkjson".encode(cl.runtimes()))', alone(env))
  local found, working = {}, {}
  for _, runtime in ipairs(assert(json.decode(output), output)) do
    found[runtime.name] = runtime
    if runtime.ok then working[#working + 1] = runtime.name end
  end
  return found, table.concat(working, " ")
end

local function working(env)
  return select(2, survey(env))
end

describe("discovery", function()
  local folder, library, icd
  before_each(function()
    folder = shell.folder() .. "/my vendors"
    library = mock("one", folder)
    icd = shell.write(folder .. "/acme.icd", library .. "\n")
  end)

  it("finds the system's runtimes, with or without an .icd file", function()
    local found = survey { OPENCL_VENDOR_PATH = "", SWITCHCL_WELL_KNOWN = "" }
    assert.equal("/etc/OpenCL/vendors/pocl.icd", found.pocl.origin)
    assert.equal("well-known library", found["oclgrind-rt"].origin)
    for name, kind in pairs { pocl = "cpu", rusticl = "cpu", oclgrind = "simulator",
      ["oclgrind-rt"] = "simulator" } do
      assert.is_true(found[name].ok, found[name].reason)
      assert.equal(kind, found[name].devices[#found[name].devices].type)
    end
  end)

  it("finds nothing where there is nothing", function()
    assert.same({}, (survey {}))
  end)

  it("reads OPENCL_VENDOR_PATH", function()
    local acme = survey { OPENCL_VENDOR_PATH = folder }.acme
    assert.same({ library, icd, 2 }, { acme.path, acme.origin, #acme.devices })
  end)

  it("reads OCL_ICD_VENDORS as a folder, an .icd file or a library", function()
    assert.equal("acme", working { OCL_ICD_VENDORS = folder })
    assert.equal("acme", working { OCL_ICD_VENDORS = icd })
    assert.equal("acme", working { OCL_ICD_VENDORS = "acme.icd", OPENCL_VENDOR_PATH = folder })
    assert.equal("two", working { OCL_ICD_VENDORS = mock "two", OPENCL_VENDOR_PATH = folder })
  end)

  it("opens by its listed name a runtime that has '.so' in it", function()
    assert(os.rename(icd, folder .. "/acme.software.icd"))
    assert.same({ "acme.software\n", 0 }, { shell.lua(
      'print(assert(cl.open "acme.software").runtime)', alone { OCL_ICD_VENDORS = folder }) })
  end)

  it("adds OCL_ICD_FILENAMES to the rest", function()
    local names = mock "two" .. "::" .. mock "icd2"
    assert.equal("two icd2 acme", working { OCL_ICD_FILENAMES = names, OCL_ICD_VENDORS = folder })
  end)

  it("looks in a conda prefix, and for a bare name in its lib", function()
    mock("two", folder .. "/lib")
    shell.write(folder .. "/etc/OpenCL/vendors/conda.icd", "libtwo.so")
    assert.equal(folder .. "/lib/libtwo.so", survey { CONDA_PREFIX = folder }.conda.path)
  end)

  it("finds NVIDIA's library without an .icd file, as in a container, and prefers it", function()
    assert(os.rename(mock("gpu", folder), folder .. "/libnvidia-opencl.so.1.gpu"))
    shell.run("cd " .. shell.quote(folder) .. " && ln -s *.gpu libnvidia-opencl.so.1")
    local env = alone { LD_LIBRARY_PATH = folder, SWITCHCL_WELL_KNOWN = "" }
    assert.equal("nvidia\tsecond\n", shell.lua("local d = cl.open() print(d.runtime, d.name)", env))
  end)

  it("lists a driver once, however often it is found", function()
    shell.run("cd " .. shell.quote(folder) .. " && ln -s libone.so soft.so && ln libone.so hard.so")
    shell.write(folder .. "/bare.icd", "libone.so")
    shell.write(folder .. "/hard.icd", folder .. "/hard.so")
    shell.write(folder .. "/soft.icd", folder .. "/soft.so")
    assert.equal("one",
      working { OCL_ICD_VENDORS = folder, OCL_ICD_FILENAMES = library, LD_LIBRARY_PATH = folder })
  end)

  it("tells apart two drivers of one name", function()
    assert.equal("one one-2", working { OCL_ICD_FILENAMES = library .. ":" .. mock "one" })
  end)

  it("reads .icd files as editors save them", function()
    for name,
      form in pairs { bom = "\239\187\191%s\n", crlf = "%s\r\n", cr = "\r%s\r", nul = "%s\0",
      blanks = "\n \n\t%s \n\n", comment = "# a driver\n%s" } do
      shell.write(("%s/%s.icd"):format(folder, name), form:format(mock(name)))
    end
    assert.equal("acme blanks bom comment cr crlf nul", working { OCL_ICD_VENDORS = folder })
  end)

  it("passes over names that do not end in .icd, but opens a .ICD file that is named", function()
    local upper = shell.write(folder .. "/LOUD.ICD", mock "two")
    shell.write(folder .. "/old.icd.off", mock "three")
    assert.equal("acme", working { OCL_ICD_VENDORS = folder })
    assert.equal("LOUD", working { OCL_ICD_VENDORS = upper })
    local device = keep(assert(cl.open(upper)))
    assert.equal("LOUD", device.runtime)
  end)

  it("gives the reason for each that it rejects, and keeps the rest", function()
    local cases = {
      blank = { " \n", "names no library" },
      gone = { folder .. "/gone.so", "does not exist" },
      unknown = { "libnowhere.so.1", "libnowhere.so.1: cannot open" },
      text = { shell.write(folder .. "/text.so", ("text"):rep(100)), "invalid ELF header" },
      other = { shell.build .. "/spec/libno_loader.so", "not an OpenCL library" },
      empty = { mock "empty", "no platform" },
      wide = { "\255\254" .. library:gsub(".", "%0\0"), "UTF-16" },
      huge = { ("x"):rep(70000), "larger than 64 KiB" },
    }
    for name, case in pairs(cases) do shell.write(("%s/%s.icd"):format(folder, name), case[1]) end
    shell.run("mkfifo " .. shell.quote(folder .. "/pipe.icd"))
    cases.pipe = { nil, "not a regular file" }
    local found, names = survey { OCL_ICD_VENDORS = folder }
    assert.equal("acme", names)
    for name, case in pairs(cases) do expect.text(found[name].reason, case[2]) end
    expect.text(survey { OPENCL_VENDOR_PATH = folder .. "/typo" }.typo.reason, "No such file")
  end)

  it("sees a driver that is installed while the host runs", function()
    local script = [[
      local before = #cl.runtimes()
      assert(io.open(os.getenv "OPENCL_VENDOR_PATH" .. "/late.icd", "w")):write(%q):close()
      print(before, #cl.runtimes(), cl.open { runtime = "late", isolate = false }.name)]]
    assert.equal("0\t1\tfirst\n", shell.lua(script:format(library), alone {}))
  end)
end)

describe("a runtime that was asked for", function()
  local function refusal(options, ...)
    local device, message, kind = cl.open(options)
    assert.same({ nil, "runtime" }, { device, kind })
    expect.text(message, "switchcl: runtime: ", ...)
  end

  it("is not said to be missing when only the device's number is wrong", function()
    refusal({ device = 99 }, "no runtime could open a device 99", "pocl has no device 99")
  end)

  for _, isolate in ipairs { true, false } do
    it("is never replaced by another, isolate = " .. tostring(isolate), function()
      refusal({ runtime = "pocl9", isolate = isolate }, "no runtime is called 'pocl9'", "rusticl")
      refusal({ runtime = mock "empty", isolate = isolate }, "libempty.so", "no platform")
      refusal({ runtime = "/nowhere/a.icd", isolate = isolate }, "/nowhere/a.icd", "No such file")
      refusal({ runtime = mock "one", device = 3, isolate = isolate }, "no device 3: it has 2")
      refusal({ runtime = shell.build .. "/lib/switchcl/libOpenCL.so.1", isolate = isolate },
        "not a driver")
    end)

    it("may be an .icd file or a library, isolate = " .. tostring(isolate), function()
      local icd = "/etc/OpenCL/vendors/pocl.icd"
      local by_icd = keep(assert(cl.open { runtime = icd, isolate = isolate }))
      local by_path = keep(assert(cl.open { runtime = by_icd.path, isolate = isolate }))
      assert.same({ "pocl", "pocl" }, { by_icd.runtime, by_path.runtime })
    end)
  end

  it("is refused in a process that holds another version of it", function()
    local pocl = keep(assert(cl.open { runtime = "pocl", isolate = false }))
    local twin = shell.write(shell.folder() .. "/libtwin.so", shell.read(pocl.path))
    refusal({ runtime = twin, isolate = false }, "another libpocl.so", "open it isolated")
  end)

  it("may be the system's ICD loader", function()
    local device = keep(assert(cl.open { runtime = "libOpenCL.so.1",
      env = { OCL_ICD_VENDORS = "/etc/OpenCL/vendors/pocl.icd" } }))
    assert.same({ "system", "Portable Computing Language" }, { device.runtime, device.platform })
    assert.same({ 1, 2 }, device:array { 1, 2 }:to_table())
  end)

  it("comes from SWITCHCL_RUNTIME, unless the script names one", function()
    local script = 'print(cl.open().runtime, cl.open "pocl".runtime)'
    assert.equal("oclgrind\tpocl\n", shell.lua(script, { SWITCHCL_RUNTIME = "oclgrind" }))
    expect.text(shell.lua("print(cl.open())", { SWITCHCL_RUNTIME = "typo" }),
      "nil\tswitchcl: runtime: SWITCHCL_RUNTIME=typo: no runtime is called")
  end)

  it("gets its variables, or says that they come too late", function()
    local output = shell.lua([[
      print(select(2, cl.open "rusticl"))
      print(cl.open { runtime = "rusticl", env = { RUSTICL_ENABLE = "llvmpipe" } }.type)
      assert(cl.open { runtime = "oclgrind", isolate = false })
      print(select(2, cl.open { runtime = "oclgrind", isolate = false, env = { LATE = 1 } }))
    ]], { RUSTICL_ENABLE = "" })
    expect.text(output, "no device; RUSTICL_ENABLE", "\ncpu\n", "LATE=1 comes too late")
  end)
end)

describe("with no working runtime", function()
  it("open says what to install, and why each failed", function()
    expect.text(shell.lua("print(cl.open())", alone { OCL_ICD_FILENAMES = mock "empty" }),
      "nil\tswitchcl: runtime: no working", "pocl-opencl-icd", "empty: it reports no platform")
  end)
end)

describe("switchcl list", function()
  it("shows devices and rejections, as text and as JSON", function()
    local env = alone { OCL_ICD_FILENAMES = mock "gpu" .. ":" .. mock "empty" }
    local text, status = shell.run("switchcl list", env)
    assert.equal(0, status)
    assert.matches("\ngpu +2 +gpu .* second\n", text)
    assert.matches("empty.*it reports no platform", text)
    local list = json.decode((shell.run("switchcl list --json", env)))
    assert.same({ "second", false }, { list[1].devices[2].name, list[2].ok })
  end)

  it("says so when there is none", function()
    expect.text(shell.run("switchcl list", alone {}), "No OpenCL runtime")
  end)
end)
