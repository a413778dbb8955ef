-- What needs no server. No runtime that these specs can find is PoCL, so nothing is connected to.
local cl = require "switchcl"
local expect = require "spec.support.expect"
local faults = require "spec.support.faults"
local shell = require "spec.support.shell"

local NO_CLIENT = "no PoCL with a remote driver was found"

local function without_runtimes()
  return { OCL_ICD_VENDORS = shell.folder(), OCL_ICD_FILENAMES = "", CONDA_PREFIX = "",
    SWITCHCL_WELL_KNOWN = "0" }
end

-- An .icd file that is missing stands for the client.
local function open(address)
  return cl.open { remote = address, runtime = "/missing/client.icd" }
end

describe("a server's address", function()
  local FAULTS = {
    ["it has no port"] = { "", "gpu-box", "10.0.0.2", "11000" },
    ["the host must be"] = { ":11000", " gpu-box:1", "gpu box:1", "-x:1", ".:1", "a/0:1", "a#b:1",
      "me@box:1", "/tmp/socket:1", "$(id):1", "%s%n:1", "a\nb:1", "\239\187\191a:1",
      "b\195\188ro:1", ("a"):rep(254) .. ":1", ("a"):rep(100000) .. ":1" },
    ["the port must be"] = { "a:", "a:0", "a:65534", "a:-1", "a:+1", "a:0x10", "a:1.5", "a:1 ",
      "a:1\r\n", "a:1/0", "a:1#b", "a:ssh", "a:4294978296" },
    IPv6 = { "[::1]:11000", "::1", "vsock:3:11000" },
    ["no scheme"] = { "tcp://a:1" },
    ["reserves the name"] = { "vsock:3" },
  }

  for fault, addresses in pairs(FAULTS) do
    it("is refused with: " .. fault, function()
      for _, address in ipairs(addresses) do
        expect.error("argument", function() open(address) end, "host:port", fault)
      end
    end)
  end

  it("may be a name or an IPv4 address, with any port that has two above it", function()
    for _, address in ipairs { "a:1", "10.0.0.2:65533", "GPU_1.lab-2.example.:011",
      ("a"):rep(253) .. ":11000" } do
      local device, message, kind = open(address)
      assert.same({ nil, "runtime" }, { device, kind })
      expect.text(message, "cannot open " .. address, NO_CLIENT, "/missing/client.icd")
    end
  end)

  it("holds no NUL", function()
    expect.error("argument", function() open "a:1\0/2" end, "remote")
  end)

  it("is checked in a runtime's name too, and is given once", function()
    expect.error("argument", function() cl.open "oclgrind@a b:1" end, "the host must be")
    expect.error("argument", function() cl.open { runtime = "oclgrind@a:1", remote = "b:1" } end,
      "names a server")
  end)

  it("is not read into a path that has an @", function()
    local path = shell.write(shell.folder() .. "/me@host:1/x.icd", faults.library "oclgrind")
    local device = assert(cl.open(path))
    finally(function() device:close() end)
    assert.equal("oclgrind", device.runtime)
  end)
end)

describe("a remote device", function()
  it("cannot be had without isolation", function()
    expect.error("argument", function()
      cl.open { remote = "a:1", runtime = "oclgrind", isolate = false }
    end, "always isolated")
  end)

  it("is not stood in for by a runtime that is no client", function()
    local device, message = cl.open { remote = "a:1", runtime = "oclgrind" }
    assert.is_nil(device)
    expect.text(message, NO_CLIENT, "it is not PoCL")
  end)
end)

describe("without a client", function()
  it("`switchcl list --remote` says what to install, and fails", function()
    local output, status = shell.run("switchcl list --remote a:1 --remote b:2", without_runtimes())
    assert.equal(1, status)
    expect.text(output, "a:1 is not usable: " .. NO_CLIENT, "b:2 is not usable", "pocl-remote")
    output, status = shell.run("switchcl list --remote 'a;b'", without_runtimes())
    assert.equal(1, status)
    expect.text(output, "switchcl: argument: remote: 'a;b' is not of the form host:port")
  end)

  it("C gets a survey with no device, and then an error", function()
    local command = shell.quote(shell.build .. "/spec/remote_device")
    expect.text(shell.run(command .. " a:1", without_runtimes()), "a:1 has 0\n",
      "runtime: cannot open a:1: " .. NO_CLIENT)
    expect.text(shell.run(command, without_runtimes()), "argument: remote must name a server")
    expect.text(shell.run(command .. " a:1 0", without_runtimes()), "argument: ", "size")
  end)
end)
