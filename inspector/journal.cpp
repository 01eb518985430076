#include "inspector/journal.hpp"

#include <bit>

#include <nlohmann/json.hpp>

#include "base/number_text.hpp"

namespace formic::inspector {
namespace {

using Note = runtime::Observations::Note;

constexpr std::uint64_t most_points = 1000;
constexpr std::size_t most_marks = 5000;
// A game that ticks several times in a frame leaves short gaps, and bands and plots go on across those.
constexpr std::uint64_t longest_bridged_gap = 10;

JournalEntry::Mark mark_of(const Lens& lens, const Note& note) {
    constexpr std::array kinds{"received", "sent", "emitted", "logged"};
    const bool logs = note.kind == Note::Kind::Logged;
    std::string text;
    for (const auto& [name, value] : note.fields) {
        text += text.empty() ? "" : logs ? " " : ", ";
        text += logs ? lens.spell(value) : fmt::format("{} = {}", name, lens.spell(value));
    }
    if (note.fields.empty()) text = note.event;  // Also what a script has logged.
    if (!logs && !note.fields.empty()) text = fmt::format("{}({})", note.event, text);
    if (note.other != Agent{})
        text +=
            fmt::format(" {} {}", note.kind == Note::Kind::Sent ? "to" : "from", lens.name_of(note.other));
    return {kinds[static_cast<std::size_t>(note.kind)], text};
}

void add_marks(const Lens& lens, const Testimony& testimony, JournalEntry& moment) {
    const auto add_notes = [&](bool received) {
        for (const Note& note : testimony.observations.notes) {
            if ((note.kind == Note::Kind::Received) == received) moment.marks.push_back(mark_of(lens, note));
        }
    };
    add_notes(true);
    const runtime::ProgramData& program = testimony.chart.program;
    for (const auto& [index, route] : testimony.observations.firings) {
        const runtime::Transition& transition = program.transitions[index];
        const std::string& source = testimony.chart.paths[transition.source];
        const std::string target = program.target_of({&transition.routes[route], 1});
        moment.marks.push_back(
            {"transition", fmt::format("{} -> {} {}", source.empty() ? "any state" : source,
                                       target.substr(target.starts_with("to ") ? 3 : 0), transition.cause)});
    }
    add_notes(false);
}

double plotted(const Lens& lens, const runtime::AgentTable& table, const PageChart::Plot& plot,
               std::uint32_t row) {
    if (table.program().variables[plot.variable].collection)
        return static_cast<double>(
            lens.current_indexes(table.variables().collection(plot.variable, row)).size());
    const Value value = table.variables().get(plot.variable, row);
    const std::uint32_t bits = value.bits()[plot.part];
    return holds_floats(value.type()) ? double{std::bit_cast<float>(bits)}
                                      : std::bit_cast<std::int32_t>(bits);
}

/// Has a column for each name, even if a reload adds or drops it on the way.
class Plotter {
public:
    void add(const JournalEntry& moment) {
        ticks.push_back(moment.tick);
        for (std::size_t i = 0; i < moment.values.size(); ++i) {
            const PageChart::Plot& plot = moment.chart->plots[i];
            const auto [place, is_new] = places_.emplace(plot.name, plots_.size());
            if (is_new) plots_.push_back({{"name", plot.name}, {"values", Json::array()}});
            const bool real = holds_floats(moment.chart->program.variables[plot.variable].type());
            plots_[place->second]["values"][ticks.size() - 1] =
                real ? shortest_decimal(static_cast<float>(moment.values[i])) : moment.values[i];
        }
    }

    Json finish() {
        for (Json& plot : plots_) plot["values"].get_ref<Json::array_t&>().resize(ticks.size());
        return std::move(plots_);
    }

    std::vector<std::uint64_t> ticks;

private:
    std::map<std::string_view, std::size_t> places_;
    Json plots_ = Json::array();
};

Json band_of(std::uint64_t tick, const JournalEntry& moment) {
    Json states = Json::array();
    for (const StateIndex leaf : moment.leaves) states.push_back(moment.chart->paths[leaf]);
    return {{"tick", tick}, {"states", std::move(states)}};
}

}  // namespace

JournalEntry JournalEntry::of(Lens& lens, Agent agent) {
    JournalEntry moment{agent, lens.world().ticks()};
    if (const std::optional<Testimony> testimony = lens.testimony_of(agent))
        add_marks(lens, *testimony, moment);
    for (const Fault& fault : lens.world().faults()) {
        if (fault.agent == agent) moment.marks.push_back({"fault", fault.diagnostic.text});
    }
    const runtime::AgentTable* const table = lens.simulation().agents().table_of_living(agent);
    if (table == nullptr) return moment;
    moment.chart = &lens.chart_of(*table);
    for (const StateId leaf : lens.simulation().population_of(*table).active_states(agent))
        moment.leaves.push_back(lens.simulation().handles_of(*table).state_of(leaf));
    moment.values.reserve(moment.chart->plots.size());
    for (const PageChart::Plot& plot : moment.chart->plots)
        moment.values.push_back(plotted(lens, *table, plot, agent.row));
    return moment;
}

void Journal::add(JournalEntry moment) {
    const std::uint64_t tick = moment.tick;
    moments_.insert_or_assign(tick, std::move(moment));
    if (moments_.size() <= most_ticks) return;
    const std::uint64_t first = moments_.begin()->first;
    const std::uint64_t last = moments_.rbegin()->first;
    moments_.erase(tick - first > last - tick ? first : last);
}

std::optional<std::uint64_t> Journal::last_gap(std::uint64_t from, std::uint64_t to) const {
    if (from > to) return std::nullopt;
    for (auto known = std::make_reverse_iterator(moments_.upper_bound(to));
         known != moments_.rend() && known->first == to; ++known) {
        if (to-- == from) return std::nullopt;
    }
    return to;
}

Json Journal::describe(std::uint64_t from, std::uint64_t to, bool partial) const {
    const auto first = moments_.lower_bound(from);
    const auto end = from <= to ? moments_.upper_bound(to) : first;
    from = first != end ? first->first : to;
    to = first != end ? std::prev(end)->first : to;
    // A power of two, so that a window that slides keeps its points.
    const std::uint64_t spacing = std::bit_ceil((to - from) / most_points + 1);
    Json bands = Json::array();
    Plotter plotter;
    const JournalEntry* earlier = nullptr;
    for (auto entry = first; entry != end; earlier = &entry++->second) {
        const JournalEntry& moment = entry->second;
        const bool gap = earlier != nullptr && moment.tick - earlier->tick > longest_bridged_gap;
        if (gap) {
            bands.push_back(band_of(earlier->tick + 1, {}));
            if (plotter.ticks.back() != earlier->tick) plotter.add(*earlier);
            plotter.add({.tick = earlier->tick + 1});
        }
        if (earlier == nullptr || gap || earlier->chart != moment.chart || earlier->leaves != moment.leaves)
            bands.push_back(band_of(moment.tick, moment));
        if (earlier == nullptr || gap || moment.tick / spacing != earlier->tick / spacing ||
            moment.tick == to)
            plotter.add(moment);
    }
    auto marked = end;
    for (std::size_t count = 0; marked != first && count < most_marks;)
        count += (--marked)->second.marks.size();
    Json marks = Json::array();
    for (; marked != end; ++marked) {
        for (const auto& [kind, text] : marked->second.marks)
            marks.push_back({{"tick", marked->first}, {"kind", kind}, {"text", text}});
    }
    return {{"from", from},
            {"to", to},
            {"partial", partial},
            {"bands", std::move(bands)},
            {"marks", std::move(marks)},
            {"ticks", plotter.ticks},
            {"plots", plotter.finish()}};
}

}  // namespace formic::inspector
