#include "save/saved_reports.hpp"

#include <algorithm>
#include <memory>

namespace formic::runtime {

// Until the lists are finished, their views have only the right sizes.
SavedReports capture_reports(const Reports& pending) {
    SavedReports saved;
    const NamedValue* field = pending.fields.data();
    for (const Emission& emission : pending.emitted) {
        saved.emitted.push_back({emission.agent, {std::string(emission.event)}});
        for (const NamedValue& named : std::span(field, emission.fields.size()))
            saved.emitted.back().event.defaults.push_back({std::string(named.name), named.value});
        field += emission.fields.size();
    }
    const char* text = pending.text.data();
    for (const LogLine& line : pending.logged) {
        saved.logged.push_back({line.agent, line.time, {text, text + line.text.size()}});
        text += line.text.size();
    }
    return saved;
}

void put_back_reports(SavedReports saved, Reports& pending) {
    for (const auto& [agent, time, text] : saved.logged) {
        char* const copy = pending.text.extend(text.size());
        std::ranges::copy(text, copy);
        pending.logged.push_back({agent, time, {copy, text.size()}});
    }
    if (saved.emitted.empty()) return;
    const auto emitted = std::make_shared<const std::vector<SavedReports::Emitted>>(std::move(saved.emitted));
    pending.loaded = emitted;
    for (const auto& [agent, event] : *emitted) {
        const std::size_t first = pending.fields.size();
        for (const SavedValue& field : event.defaults) pending.fields.push_back({field.name, field.value});
        pending.emitted.push_back({agent, event.name, pending.fields.span().subspan(first)});
    }
}

}  // namespace formic::runtime
