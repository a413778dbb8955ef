local expect = require "spec.support.expect"
local faults = require "spec.support.faults"
local json = require "dkjson"
local shell = require "spec.support.shell"

describe("switchcl cache", function()
  it("shows the cache, and clears it but for the user's data", function()
    local env, home = faults.home()
    local function show() return json.decode((shell.run("switchcl cache --json", env))) end
    local empty = { folder = home .. "/cache/switchcl", programs = 0, program_bytes = 0,
      driver_bytes = 0, limit = 512 * 2 ^ 20 }
    assert.same(empty, show())

    shell.run("switchcl build --runtime oclgrind spec/support/cases/compiler_abort.cl", env)
    shell.run("switchcl build --runtime pocl spec/support/cases/kernel_hang.cl", env)
    local used, data = show(), faults.files(home .. "/data")
    assert.equal(1, used.programs)
    assert.equal(#shell.read(faults.files(used.folder .. "/programs")[1]), used.program_bytes)
    assert.is_true(used.driver_bytes > 0 and #data > 0)
    expect.text(shell.run("switchcl cache", env), used.folder, "1, in ", "512.0 MiB")

    local output, status = shell.run("switchcl cache clear", env)
    assert.equal(0, status)
    expect.text(output, "Removed 1 program.")
    assert.same(empty, show())
    assert.same(data, faults.files(home .. "/data"))
  end)

  it("is warmed with the common kernels, which a script then finds there", function()
    local env = faults.home()
    local output, status = shell.run("switchcl cache warm --runtime oclgrind --json", env)
    assert.equal(0, status, output)
    local warmed = json.decode(output)
    assert.is_true(warmed.added > 50 and warmed.added == warmed.programs)
    assert.equal(warmed.programs, tonumber(faults.script([[
      local a = assert(cl.open "oclgrind"):array { { 1, 2, 3 }, { 4, 5, 6 } }
      assert((a - a:max { axis = 2, keep = true }):exp():log():sum() < -5.9)
      print(cl.store().programs)]], env)))
  end)

  it("says so if there is none to warm", function()
    local output, status = shell.run("switchcl cache warm", faults.home { SWITCHCL_CACHE_MB = 0 })
    assert.equal(1, status)
    expect.text(output, "there is no cache to warm; SWITCHCL_CACHE_MB is 0")
  end)

  it("may be cleared under a script that is running", function()
    faults.script([[
      local device = assert(cl.open "pocl")
      local add = faults.kernel(device, "add")
      assert(os.execute "switchcl cache clear")
      assert(faults.run(device, add) == 1)
      assert(os.execute 'rm -r "$XDG_CACHE_HOME/switchcl"')
      local array = device:zeros({ 64 }, "i32")
      add({ global = { 64 }, group = { 4 } }, array)
      faults.kernel(device, "another")(faults.RANGE, array)
      assert(array:to_table()[1] == 2)]], (faults.home()))
  end)

  it("refuses another action", function()
    local output, status = shell.run "switchcl cache purge"
    assert.equal(1, status)
    expect.text(output, "'show', 'clear'")
  end)
end)
