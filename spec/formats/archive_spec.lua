local cl = require "switchcl"
local devices = require "spec.support.devices"
local expect = require "spec.support.expect"
local shell = require "spec.support.shell"

local function python(action, folder)
  local output, status = shell.run(("%s spec/formats/archive_side.py %s %s")
    :format(os.getenv "PYTHON" or "/usr/bin/python3", action, shell.quote(folder)))
  assert(status == 0, output)
  return output
end

local function safetensors(header, elements)
  return ("<I4I4"):pack(#header, 0) .. header .. (elements or "")
end

local function tensor(name, dtype, shape, first, last)
  return ('"%s":{"dtype":"%s","shape":[%s],"data_offsets":[%s,%s]}')
    :format(name, dtype, shape, first, last)
end

local function header_of(...) return "{" .. table.concat({ ... }, ",") .. "}" end

describe("files of several arrays", function()
  local device, folder, path
  setup(function() device = devices.shared("oclgrind", true) end)
  before_each(function()
    folder = shell.folder()
    path = folder .. "/größe 1"
  end)

  local function refused(kind, bytes, ...)
    local file = assert(io.open(path, "wb"))
    file:write(bytes)
    file:close()
    expect.error(kind, function() device:load_arrays(path) end, path, ...)
  end

  local function saved(options)
    cl.save_arrays(path, { a = device:array { 1, 2 }, b = device:array { 3 } }, options)
    return shell.read(path)
  end

  it("agree with Python's both ways", function()
    python("write", folder)
    for name in ("theirs.safetensors stored.npz deflated.npz zip64.npz none.npz"):gmatch "%S+" do
      local arrays, metadata = device:load_arrays(folder .. "/" .. name)
      for key, listed in pairs(cl.list_arrays(folder .. "/" .. name)) do
        assert.same({ dtype = arrays[key].dtype, shape = arrays[key].shape }, listed)
      end
      if name ~= "none.npz" then
        assert.same({ "i16", 1048 }, { arrays.I16.dtype, arrays["several chunks"][-1] })
        arrays.F32 = arrays.F32:t():copy():t()
      end
      cl.save_arrays(folder .. "/ours-" .. name, arrays,
        { metadata = metadata, compress = name == "deflated.npz" })
    end
    assert.equal("they agree\n", python("check", folder))
    local objects = folder .. "/objects.npz"
    expect.error("unsupported", function() device:load_arrays(objects) end, "'bad'", "'|O'")
    assert.same({ 1 }, device:load_arrays(objects, { "good" }).good:to_table())
  end)

  it("are loaded by name, beside arrays of a type that we lack", function()
    shell.write(path, safetensors(header_of(tensor("small", "F8_E4M3", "1", 0, 1),
      tensor("brain", "BF16", "", 1, 3), tensor("flag", "BOOL", "1", 3, 4), '"__metadata__":null'),
      "x\192\63\7"))
    local arrays = device:load_arrays(path, { "brain", "flag" })
    assert.same({ "bf16", 1.5, "\1" }, { arrays.brain.dtype, arrays.brain:to_table(),
      arrays.flag:to_bytes(), arrays.small })
    expect.text(cl.list_arrays(path).small.problem, "F8_E4M3")
    expect.error("unsupported", function() device:load_arrays(path) end, "'small'", "F8_E4M3")
  end)

  it("are refused if they are cut anywhere", function()
    for _, format in ipairs { "safetensors", "npz" } do
      local whole = saved { format = format }
      for length = 1, #whole - 1, 3 do refused("argument", whole:sub(1, length), "truncated") end
    end
  end)

  it("are refused if a safetensors header lies, before any memory is taken", function()
    local one = tensor("a", "U8", "1", 0, 1)
    for _, case in ipairs {
      { "", "empty" },
      { "1,2,3\n4,5,6\n", "neither" },
      { "version https://git-lfs", "Git LFS" },
      { "\255\255\255\255\255\255\255\255{}", "18446744073709551615 bytes", "16 MiB" },
      { safetensors "[]", "must be an object" },
      { safetensors '{"a":', "damaged at byte 13" },
      { safetensors('{"a":' .. ("["):rep(5000)), "depth" },
      { safetensors '{"\255":1}', "damaged" },
      { safetensors '{"a":1}', "'a'", "dtype" },
      { safetensors '{"__metadata__":{"k":1}}', "'k'", "string" },
      { safetensors(header_of(one, one), "x"), "duplicate" },
      { safetensors(header_of(one), "xy"), "1 bytes, but 2 follow" },
      { safetensors(header_of(one, tensor("b", "U8", "1", 0, 1)), "x"), "overlaps" },
      { safetensors(header_of(tensor("a", "U8", "1", 1, 2)), "xy"), "gap" },
      { safetensors(header_of(tensor("a", "U8", "1", 1, 0)), "x"), "data_offsets" },
      { safetensors(header_of(tensor("a", "U8", "-1", 0, 1)), "x"), "shape" },
      { safetensors(header_of(tensor("a", "U8", "1.0", 0, 1)), "x"), "shape" },
      { safetensors(header_of(tensor("a", "F32", "2,3", 0, 1)), "x"), "2x3 f32", "span 1" },
      { safetensors(header_of(tensor("a", "U8", "4294967296,4294967296", 0, 0))), "overflows" },
      { safetensors(header_of(tensor("a", "U8", "999999999999", 0, "999999999999"))), "truncated" },
    } do
      refused("argument", table.unpack(case))
    end
    local deep = tensor("a", "U8", "1,1,1,1,1,1,1,1,1", 0, 1)
    refused("unsupported", safetensors(header_of(deep), "x"), "8 dimensions")
  end)

  it("are refused if a .npz file's directory lies, or its elements are damaged", function()
    local function changed(bytes, at, new)
      return bytes:sub(1, at - 1) .. new .. bytes:sub(at + #new)
    end
    local METHOD, PACKED_SIZE, SIZE, HUGE = 10, 20, 24, "\0\0\0\100"
    local stored, deflated = saved { format = "npz" }, saved { format = "npz", compress = true }
    local entry = stored:find "PK\1\2"
    refused("argument", changed(stored, stored:find "\n\0\0\128" + 1, "\1"), "'a'", "CRC")
    refused("argument", changed(stored, entry + PACKED_SIZE, HUGE .. HUGE), "cannot hold")
    refused("argument", changed(deflated, deflated:find "PK\1\2" + SIZE, HUGE), "cannot hold")
    refused("argument", stored:gsub("%(2,%)", "(9,)"), "'a'", "36 bytes, but 8 follow")
    refused("argument", stored:gsub("b%.npy", "a.npy"), "'a' appears twice")
    refused("argument", stored:gsub("%.npy", ".pkl"), "no .npy member")
    refused("unsupported", changed(stored, entry + METHOD, "\12"), "method 12")
  end)

  it("are told apart from a .npy file", function()
    saved { format = "safetensors" }
    expect.error("argument", function() device:load(path) end, "load_arrays")
    device:zeros(1):save(path)
    expect.error("argument", function() device:load_arrays(path) end, "use load")
  end)

  it("refuse a name that loading would take for one of macOS's", function()
    expect.error("argument", function()
      cl.save_arrays(path, { ["__MACOSX/a"] = device:zeros(1) }, { format = "npz" })
    end, "would skip")
  end)

  it("leave the old file, and nothing else, when saving fails", function()
    shell.write(path, "old")
    local lost = assert(cl.open { runtime = "oclgrind", isolate = false })
    local arrays = { a = device:zeros(1), b = lost:zeros(1) }
    lost:close()
    for format, dtype in pairs { npz = "bf16", safetensors = "c128" } do
      local function save(these)
        return function() cl.save_arrays(path, these, { format = format }) end
      end
      expect.error("unsupported", save { a = device:zeros(1, dtype) }, "'a'", dtype)
      expect.error("argument", save { ["\255"] = arrays.a }, "UTF-8")
      expect.error("closed", save(arrays))
      local script = ([[local cl = require "switchcl"
        local device = assert(cl.open { runtime = "oclgrind", isolate = false })
        print(pcall(cl.save_arrays, %q, { a = device:zeros(2 ^ 20) }, { format = %q }))]])
        :format(path, format)
      expect.text(shell.run("ulimit -f 64; $SWITCHCL_LUA -e " .. shell.quote(script)),
        "switchcl: runtime: cannot save", "File too large")
    end
    assert.equal("old", shell.read(path))
    assert.equal("größe 1\n", shell.run("ls -A " .. shell.quote(folder)))
  end)

  it("keep little on the host, however large the arrays", function()
    local output = shell.lua(([[
      local function peak()
        return io.open "/proc/self/status":read "*a":match "VmHWM:%%s*(%%d+)"
      end
      cl.use(assert(cl.open "rusticl"))
      local path, arrays = %q, { a = cl.zeros(64 * 2 ^ 20, "u8") }
      local before, size = peak(), 0
      for _, format in ipairs { "npz", "safetensors" } do
        cl.save_arrays(path, arrays, { format = format })
        size = size + cl.load_arrays(path).a.size
      end
      print(size, peak() - before)]]):format(path))
    os.remove(path)
    local size, grown_kib = output:match "(%d+)\t(%d+)"
    assert.equal(128 * 2 ^ 20, tonumber(size), output)
    assert.is_true(tonumber(grown_kib) < 32 * 2 ^ 10, output)
  end)
end)
