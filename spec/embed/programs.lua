-- make test-programs: other people's programs end under `switchcl run` as they do under ocl-icd.
local shell = require "spec.support.shell"

-- Returns what `outcome` makes of the output, which must be the same both ways, as must the status.
local function compare(command, outcome)
  local function under(loader)
    local output, status = shell.run(("timeout 3600 %s %s </dev/null"):format(loader, command))
    return { outcome(output), status }
  end
  local theirs = under "env OCL_ICD_VENDORS=pocl.icd"
  -- ocl-icd would find no driver here, so a program that still used it could not agree.
  local ours = under("env OCL_ICD_VENDORS=/nowhere switchcl run " ..
    "--runtime /etc/OpenCL/vendors/pocl.icd --")
  assert.same(theirs, ours)
  return table.unpack(ours)
end

local function matches(pattern)
  return function(output)
    local found = {}
    for part in output:gmatch(pattern) do found[#found + 1] = part end
    return found
  end
end

describe("PyOpenCL #python", function()
  it("sums squares", function()
    local lines = compare("/usr/bin/python3 -c " .. shell.quote [[
import pyopencl as cl, pyopencl.array as array
queue = cl.CommandQueue(cl.create_some_context(interactive=False))
x = array.arange(queue, 100, dtype="int32")
print("result", [p.name for p in cl.get_platforms()], array.sum(x * x).get())]],
      matches "result ([^\n]*)")
    assert.same({ "['Portable Computing Language'] 328350" }, lines)
  end)
end)

describe("piglit #piglit", function()
  local programs = matches "[^\n]+"(shell.run "dpkg -L piglit | grep /bin/cl-api-")

  it("is installed", function() assert.is_true(#programs > 30) end)

  for _, program in ipairs(programs) do
    it(program:match "[^/]*$", function()
      local results, status = compare(shell.quote(program), matches "PIGLIT: ([^\n]*)")
      -- PoCL ends some before they report: by a signal, or by exit(2) if it lacks a feature.
      assert.is_true(#results > 0 or status > 128 or status == 2)
    end)
  end
end)

describe("CLBlast #clblast", function()
  it("counts the same tests of GEMM as passed, skipped and failed", function()
    local counts = compare("clblast_test_xgemm", matches "%d+ test%(s%) [^\n]*")
    assert.matches("^[1-9]%d* test%(s%) passed", counts[1])
  end)
end)
