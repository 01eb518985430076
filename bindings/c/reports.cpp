// The lists that a world has after a tick, copied into C structs with texts that end with a zero.
#include "conversions.hpp"
#include "hosted_world.hpp"

using namespace formic;
using namespace formic::c;

namespace {

formic_emission copy_report(const Emission& emission, Loans& loans) {
    const auto fields = loans.list(emission.fields, [&](const NamedValue& field) {
        return formic_named_value{loans.text(field.name), to_c(field.value)};
    });
    return {to_c(emission.agent), loans.text(emission.event), fields.data(),
            static_cast<std::uint32_t>(fields.size())};
}

formic_log_line copy_report(const LogLine& line, Loans& loans) {
    return {to_c(line.agent), line.time, loans.text(line.text)};
}

formic_fault copy_report(const Fault& fault, Loans& loans) {
    const auto& [text, file, line, column, source_line] = fault.diagnostic;
    return {to_c(fault.agent),
            to_c(fault.state),
            {loans.text(text), loans.text(file), line, column, loans.text(source_line)}};
}

formic_trace_entry copy_report(const TraceEntry& entry, Loans& loans) {
    return {to_c(entry.agent), to_c(entry.from), to_c(entry.to), entry.time, loans.text(entry.cause)};
}

formic_dropped_message copy_report(const DroppedMessage& message, Loans& loans) {
    return {loans.text(message.event), to_c(message.sender), to_c(message.receiver), message.time,
            loans.text(message.reason)};
}

template <class Report, class Copy>
formic_status lend_reports(formic_world world, std::span<const Report> (World::*reports)() const,
                           const Copy** list, std::uint32_t* count) {
    return guarded([&] {
        HostedWorld& hosted = HostedWorld::of(world).idle();
        Loans& loans = hosted.reports.loans;
        auto& copies = std::get<std::span<const Copy>>(hosted.reports.lists);
        const std::span originals = (hosted.engine().*reports)();
        if (copies.empty() && !originals.empty())
            copies = loans.list(originals, [&](const Report& one) { return copy_report(one, loans); });
        lend(copies, list, count);
    });
}

}  // namespace

formic_status formic_world_emitted(formic_world world, const formic_emission** list, uint32_t* count) {
    return lend_reports(world, &World::emitted, list, count);
}

formic_status formic_world_logged(formic_world world, const formic_log_line** list, uint32_t* count) {
    return lend_reports(world, &World::logged, list, count);
}

formic_status formic_world_faults(formic_world world, const formic_fault** list, uint32_t* count) {
    return lend_reports(world, &World::faults, list, count);
}

formic_status formic_world_set_tracing(formic_world world, formic_bool enabled) {
    return guarded([&] { idle_world(world).set_tracing(enabled != 0); });
}

formic_status formic_world_trace(formic_world world, const formic_trace_entry** list, uint32_t* count) {
    return lend_reports(world, &World::trace, list, count);
}

formic_status formic_world_dropped(formic_world world, const formic_dropped_message** list, uint32_t* count) {
    return lend_reports(world, &World::dropped, list, count);
}
