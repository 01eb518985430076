#include "runtime/world/reports.hpp"

#include <algorithm>
#include <tuple>

#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "runtime/agents/handles.hpp"

namespace formic::runtime {

void Reports::clear() {
    trace.clear();
    emitted.clear();
    fields.clear();
    logged.clear();
    text.clear();
    dropped.clear();
    faults.clear();

    programs.clear();
}

void Reports::finish() {
    const NamedValue* field = fields.data();
    for (Emission& emission : emitted) {
        emission.fields = {field, emission.fields.size()};
        field += emission.fields.size();
    }
    const char* letter = text.data();
    for (LogLine& line : logged) {
        line.text = {letter, line.text.size()};
        letter += line.text.size();
    }
    std::sort(dropped.begin(), dropped.end(), [](const DroppedMessage& a, const DroppedMessage& b) {
        const auto order = [](const DroppedMessage& m) {
            return std::tuple(rank_of(m.receiver), m.time, rank_of(m.sender), m.event, m.reason,
                              m.receiver.generation, m.sender.generation);
        };
        return order(a) < order(b);
    });
    if (faults.empty()) return;
    std::stable_sort(faults.begin(), faults.end(),
                     [](const Fault& a, const Fault& b) { return rank_of(a.agent) < rank_of(b.agent); });
}

Error Reports::error() const {
    std::vector<Diagnostic> shown;
    for (const Fault& fault : std::span(faults).first(std::min(faults.size(), Diagnostics::limit)))
        shown.push_back(fault.diagnostic);
    if (faults.size() > shown.size())
        shown.push_back({fmt::format("{} more agents have faulted", faults.size() - shown.size())});
    return Error(std::move(shown));
}

}  // namespace formic::runtime
