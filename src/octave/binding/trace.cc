// The function is called once for each path through its branches, and each element takes the result
// of its own path. The kernel also marks the elements for which that is in doubt: those on a path
// that raised, and those of which a rare condition, such as that of a complex root, is true after
// all. If there are any, a second trace takes the rare conditions as branches too.
#include "trace.h"

#include "fallback.h"
#include "steps.h"

#include <octave/parse.h>
#include <octave/unwind-prot.h>

namespace switchcl {
namespace {

constexpr size_t max_paths = 64, max_traced_steps = 1000;

class tracer {
public:
  tracer(const repeated_call &call, const pure_code &code, bool thorough)
      : m_call(call), m_device(device_of(call.arguments)), m_steps(m_device, code.literals),
        m_real_only(code.asks_if_real), m_thorough(thorough) {}

  bool met_rarity() const { return m_met_rarity; }

  array add(const std::string &text, const std::vector<operand> &operands) {
    if (m_steps.size() > max_traced_steps) refuse("so long a function");
    return m_steps.add(text, operands);
  }

  bool branch(const array &condition) {
    if (condition.numel() != 1) refuse("a branch on a column");
    const auto known = m_decided.find(condition.step());
    if (known != m_decided.end()) return known->second;
    if (m_decided.size() == m_turns.size()) m_turns.push_back(false);
    const bool taken = m_turns[m_decided.size()];
    m_decided[condition.step()] = taken;
    m_on_path = logic(taken ? "x and y" : "x and not y", m_on_path, value_of(condition));
    return taken;
  }

  bool rarity(const array &condition) {
    if (m_thorough) return branch(condition);
    m_met_rarity = true;
    doubt(logic("x and y", m_on_path, value_of(condition)));
    return false;
  }

  // An imaginary part of -0 is lost when a number becomes real, which matters at a branch cut.
  array narrowed(const array &x) {
    if (!is_complex(x.dtype())) return x;
    if (m_real_only) refuse("asking whether an element is real");
    return add("complex(real(x), imag(x) + 0)", {{value_of(x), x.dtype()}});
  }

  // Gives nothing if an element is in doubt.
  std::optional<octave_value_list> run() {
    for (size_t paths = 1; follow_path(), turn_elsewhere(); paths++)
      if (paths == max_paths) refuse("a function with so many branches");
    if (m_results.empty()) refuse("this function");
    std::vector<array> wanted;
    for (const octave_value &one : m_results) wanted.push_back(stand_in_for(one, {1, 1}));
    if (m_doubts.is_defined()) wanted.push_back(*array_in(m_doubts));
    const std::vector<array> made = m_steps.run(wanted);
    if (m_doubts.is_defined() && reduce_all("any", made.back()).is_true()) return {};
    octave_value_list values;
    for (size_t i = 0; i < m_results.size(); i++) values.append(result_of(spread(made[i])));
    return values;
  }

private:
  octave_value logic(const char *text, const octave_value &x, const octave_value &y) {
    return value_of(add(text, {{x, SWCL_BOOL}, {y, SWCL_BOOL}}));
  }
  void doubt(const octave_value &where) {
    m_doubts = m_doubts.is_defined() ? logic("x or y", m_doubts, where) : where;
  }

  array stand_in_for(const octave_value &value, const dim_vector &seen) {
    if (is_stand_in(value)) return *array_in(value);
    return m_steps.input(converted(value, dtype_of(value), m_device), seen);
  }

  array spread(const array &x) const {
    if (x.dims() == m_call.whole) return x;
    array all(m_device, x.dtype(), m_call.whole);
    all.assign(x.repeated(m_call.whole));
    return all;
  }

  octave_value_list call_once() {
    octave_value_list given = m_call.arguments;
    for (octave_idx_type i = 0; i < given.length(); i++)
      if (array_in(given(i)) || given(i).numel() != 1)
        given(i) = value_of(narrowed(stand_in_for(given(i), m_call.parts[i])));
    octave_value_list values = octave::feval(m_call.function, given, m_call.results);
    for (int i = 0; i < m_call.results; i++)
      if (i >= values.length() || values(i).is_undefined() || values(i).dims() != m_call.part ||
          (values(i).numel() != 1 && !is_stand_in(values(i))))
        refuse("such a result");
    return values;
  }

  void follow_path() {
    m_decided.clear();
    m_on_path = true;
    const octave_value_list values =
        attempt_quietly([&] { return call_once(); }, [] { return ovl(); });
    if (values.empty()) return doubt(m_on_path);
    for (size_t i = 0; i < static_cast<size_t>(m_call.results); i++) {
      const octave_value &value = values(static_cast<octave_idx_type>(i));
      if (i == m_results.size())
        m_results.push_back(value);
      else
        m_results[i] = chosen(value, m_results[i]);
    }
  }

  octave_value chosen(const octave_value &here, const octave_value &elsewhere) {
    if (class_of(dtype_of(here)) != class_of(dtype_of(elsewhere))) refuse("results of two classes");
    const swcl_dtype type = dtype_of(here.iscomplex() ? here : elsewhere);
    return value_of(
        add("where(x, y, z)", {{m_on_path, SWCL_BOOL}, {here, type}, {elsewhere, type}}));
  }

  bool turn_elsewhere() {
    while (!m_turns.empty() && m_turns.back()) m_turns.pop_back();
    if (!m_turns.empty()) m_turns.back() = true;
    return !m_turns.empty();
  }

  const repeated_call &m_call;
  swcl_device *m_device;
  step_list m_steps;
  bool m_real_only, m_thorough, m_met_rarity = false;
  std::vector<bool> m_turns;        // the answers that lead along this path
  std::map<size_t, bool> m_decided; // those that have been given, by the condition's step
  octave_value m_on_path, m_doubts;
  std::vector<octave_value> m_results;
};

// A pure function cannot start another trace, or let a stand-in out of this one.
tracer *tracing = nullptr;

} // namespace

std::optional<octave_value_list> run_fused(const repeated_call &call, const pure_code &code) {
  std::optional<octave_value_list> values;
  const work trace = [&] {
    for (const bool thorough : {false, true}) {
      tracer one(call, code, thorough);
      const octave::unwind_protect_var<tracer *> restore(tracing, &one);
      values = one.run();
      if (values || !one.met_rarity()) break;
    }
    return ovl();
  };
  attempt_quietly(trace, [] { return ovl(); });
  return values;
}

array traced_evaluate(const std::string &text, const std::vector<operand> &operands) {
  return tracing->add(text, operands);
}

bool traced_rarity(const array &condition) { return tracing->rarity(condition); }

bool traced_truth(const array &condition) {
  check_no_nan(value_of(condition));
  return tracing->branch(converted(value_of(condition), SWCL_BOOL, condition.device()));
}

array traced_narrowing(const array &x) { return tracing->narrowed(x); }

} // namespace switchcl
