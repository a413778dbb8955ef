local accuracy = require "switchcl.accuracy"
local devices = require "spec.support.devices"
local expect = require "spec.support.expect"
local json = require "dkjson"
local shell = require "spec.support.shell"

describe("switchcl bench", function()
  it("checks and times both back ends", function()
    local output, status = shell.run "switchcl bench --runtime oclgrind --size 8 --json"
    assert.equal(0, status, output)
    local results = json.decode(output).results
    assert.same({ "native", "clblast" }, { results[1].backend, results[2].backend })
    for _, result in ipairs(results) do assert.is_true(result.correct and result.gflops > 0) end
  end)

  it("says why a back end did not run", function()
    local output, status = shell.run "switchcl bench --runtime oclgrind --size 8 --dtype bf16"
    assert.equal(0, status, output)
    expect.text(output, "result checked", "not run", "CLBlast has no bf16")
  end)

  it("would notice a wrong result", function()
    local a = devices.shared("oclgrind", true):random({ 6, 6 }, "f32", 1)
    assert.is_true(accuracy.worst_error(a, a, a * a) <= 1)
    assert.is_true(accuracy.worst_error(a, a, a * a:t()) > 1)
    assert.is_false(accuracy.worst_error(a, a, a:copy():assign(0 / 0)) <= 1)
  end)
end)
