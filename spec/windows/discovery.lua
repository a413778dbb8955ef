local expect = require "spec.support.expect"
local shell = require "spec.support.shell"
local wine = require "spec.windows.support.wine"

local VENDORS = [[HKLM\SOFTWARE\Khronos\OpenCL\Vendors]]
local DEVICES, ORIGIN = [[HKCU\Devices]], "\ta value in the registry\t"
local LIST = [[for _, runtime in ipairs(cl.runtimes()) do
  print(runtime.name, runtime.origin, runtime.ok and #runtime.devices or runtime.reason) end]]
local SYSTEM = "system\twell-known library\t1\n"

local function register(key, name, type, value)
  wine.must { "reg", "add", key, "/f", "/v", name, "/t", type, "/d", value }
end

describe("on Windows, switchcl finds", function()
  local folder
  local function mock(name) return (wine.dll("mock", folder .. "/" .. name):gsub("/", "\\")) end
  local function clear()
    for _, key in ipairs { VENDORS, DEVICES } do wine.run { "reg", "delete", key, "/f" } end
  end

  before_each(function() folder = wine.folder() end)
  lazy_setup(clear)
  after_each(clear)

  it("the system's OpenCL.dll, which is a full library", function()
    assert.equal(SYSTEM, wine.lua(LIST))
    assert.equal("", wine.lua(LIST, { SWITCHCL_WELL_KNOWN = 0 }))
    assert.equal("3.0\n", wine.lua [[
      print(assert(cl.open { runtime = "OpenCL.dll", isolate = false }):ones(3):sum())]])
  end)

  it("a second OpenCL.dll, although the process holds the system's", function()
    assert.equal("Mock\n", wine.lua(([[assert(cl.open { runtime = "system", isolate = false })
      print(assert(cl.open { runtime = %q, isolate = false }).platform)]])
      :format(mock "OpenCL.dll"), { WINEDLLOVERRIDES = "opencl=n,b" }))
  end)

  it("the vendors whose value in the registry is the number 0", function()
    register(VENDORS, mock "a-off.dll", "REG_DWORD", 1)
    register(VENDORS, mock "b-text.dll", "REG_SZ", "longer than a number")
    register(VENDORS, mock "c-icd2.dll", "REG_DWORD", 0)
    register(VENDORS, mock "NVOPENCL64.DLL", "REG_DWORD", 0)
    register(VENDORS, [[C:\removed.dll]], "REG_DWORD", 0)
    local output = wine.lua(LIST)
    expect.text(output, "c-icd2" .. ORIGIN .. "2\n", "nvidia" .. ORIGIN .. "2\n",
      "removed" .. ORIGIN .. "the library does not exist\n")
    assert.equal(4, select(2, output:gsub("\n", "")), output)
  end)

  it("the driver of each display adapter that is ready, or of its first component", function()
    for name in ("plain updated stopped monitor compute spare"):gmatch "%S+" do
      local several = name == "compute"
      register(DEVICES .. "\\" .. name, "OpenCLDriverName", several and "REG_MULTI_SZ" or "REG_SZ",
        mock(name .. ".dll") .. (several and [[\0C:\second.dll]] or ""))
    end
    register(DEVICES .. "\\panel", "OpenCLDriverNameWow", "REG_SZ", mock "wow.dll")
    register(VENDORS, mock "plain.dll", "REG_DWORD", 0)
    local words, bin = wine.lua_words_in_copy(LIST)
    wine.dll("cfgmgr32", bin .. "/cfgmgr32.dll")
    assert.equal("plain" .. ORIGIN .. "2\ncompute" .. ORIGIN .. "2\n" .. SYSTEM,
      wine.must(words, { WINEDLLOVERRIDES = "cfgmgr32=n" }))
  end)

  it("what OCL_ICD_FILENAMES and a conda prefix name, and a bare name on the PATH", function()
    mock "path/libbare.dll"
    mock "Library/bin/inside.dll"
    shell.write(folder .. "/Library/etc/OpenCL/vendors/conda.icd", "inside.dll\r\n")
    shell.write(folder .. "/bare.dll", "MZ, but not for this processor")
    local env = { OCL_ICD_FILENAMES = mock "first.dll" .. ";bare.dll", SWITCHCL_WELL_KNOWN = 0,
      CONDA_PREFIX = wine.path(folder), WINEPATH = ("Z:%s;Z:%s/path"):format(folder, folder) }
    assert.matches("^first\tOCL_ICD_FILENAMES\t2\nbare\tOCL_ICD_FILENAMES\t2\nconda\t.*\t2\n$",
      wine.lua(LIST, env))
  end)

  it("no DLL in the current directory", function()
    mock "planted.dll"
    local line = wine.command_line(wine.lua_words 'print(cl.open "planted.dll")')
    expect.text(wine.shell(("cd %s && %s"):format(shell.quote(folder), line)),
      "planted.dll cannot be loaded: no such DLL")
  end)

  it("why a file is no library", function()
    local path = wine.path(shell.write(folder .. "/text.dll", ("text\n"):rep(100)))
    expect.text(wine.lua(("print(cl.open %q)"):format(path)),
      path .. " cannot be loaded: it is not a DLL for this processor")
  end)
end)

describe("a DLL that imports OpenCL.dll", function()
  local function platform(...)
    return wine.must { wine.build .. "/spec/adopter.exe",
      wine.path(wine.build .. "/spec/mock.dll"), ... }
  end

  for isolate, where in pairs { [0] = "in process", "isolated" } do
    it("calls the chosen runtime once it is adopted, " .. where, function()
      assert.not_equal("Mock\n", platform(isolate))
      assert.equal("Mock\n", platform(isolate, "adopt"))
    end)
  end
end)
