#include "save/mail_conversion.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>

#include <fmt/core.h>

#include "base/types.hpp"
#include "save/value_conversion.hpp"

namespace formic::runtime {
namespace {

using Fate = Change::Fate;

/// A line of the report, and the rows of the agents that have lost something by it.
struct Line {
    Change change;
    std::vector<bool> losers;
};
using Losses = std::vector<Line*>;

void count_loser(const Losses& losses, std::uint32_t row) {
    for (Line* const line : losses) {
        if (line->losers.size() <= row) line->losers.resize(row + 1);
        line->change.agents += line->losers[row] ? 0 : 1;
        line->losers[row] = true;
    }
}

/// What becomes of one kind of message to one population.
struct Conversion {
    struct Field {
        std::uint32_t from = 0;  ///< Its first word in the earlier payload.
        Type earlier = Type::Float;
        Type now = Type::Float;
        std::string name;
        const Variable* checked = nullptr;  ///< The present field, if its enum may lack the value.
    };

    EventTypeId event_type = EventTypes::none;
    bool changes_payload = false;
    bool checks_values = false;
    std::vector<Field> fields;
    /// These are reported once a living agent has such a message.
    std::vector<std::tuple<Fate, std::string>> remarks;
};

class MailConverter {
public:
    MailConverter(SavedWorld& saved, std::span<const AgentTable* const> present)
        : saved_(saved), present_(present), lines_(saved.populations.size()) {}

    std::vector<std::vector<Change>> run() {
        convert_messages();
        for (std::uint32_t population = 0; population < saved_.populations.size(); ++population) {
            for (SavedKeptEvent& event : saved_.populations[population].kept) {
                if (event.event_type < first_event_key) continue;
                convert_payload(population, event.sender, event.event_type, event.payload, true);
                count_loser(losses_, event.row);
            }
            if (population < saved_.mailbags.size()) convert_broadcasts(population);
        }
        std::vector<std::vector<Change>> changes(lines_.size());
        for (std::size_t population = 0; population < lines_.size(); ++population) {
            for (auto& [key, line] : lines_[population])
                changes[population].push_back(std::move(line.change));
        }
        return changes;
    }

private:
    [[nodiscard]] const ProgramData& program(std::uint32_t population) const {
        return present_[population]->program();
    }
    [[nodiscard]] bool is_patched(std::uint32_t population) const {
        return saved_.populations[population].description.fingerprint !=
               program(population).memory.fingerprint;
    }
    [[nodiscard]] bool lives(Agent agent) const {
        if (population_of(agent) >= saved_.populations.size()) return false;
        const SavedPopulation& population = saved_.populations[population_of(agent)];
        if (population.kept_roster != nullptr) return population.kept_roster->holds(agent);
        const std::vector<std::uint32_t>& generations = population.generations;
        return agent.row < generations.size() &&
               generations[agent.row] == agent.generation % (1U << population_shift);
    }

    void convert_messages() {
        const std::vector<Word> earlier = std::exchange(saved_.payloads, {});
        saved_.payloads.reserve(earlier.size());
        std::vector<Word> payload;
        for (auto next = earlier.begin(); SavedMessage & message : saved_.messages) {
            const auto words = static_cast<std::ptrdiff_t>(saved_.event_types[message.event_type].words());
            payload.assign(next, next + words);
            next += words;
            if (lives(message.receiver)) {
                convert_message(population_of(message.receiver), message, payload, true);
                count_loser(losses_, message.receiver.row);
            }
            saved_.payloads.insert(saved_.payloads.end(), payload.begin(), payload.end());
        }
    }

    void convert_broadcasts(std::uint32_t population) {
        SavedMailbag& bag = saved_.mailbags[population];
        for (SavedBroadcast& broadcast : bag.broadcasts) {
            const auto waits = [&](const SavedReader& reader) {
                const std::uint64_t serial = broadcast.message.serial;
                return reader.since <= serial && serial < reader.until && reader.served < broadcast.tick &&
                       lives({static_cast<std::uint32_t>(&reader - bag.readers.data()), reader.generation});
            };
            convert_message(population, broadcast.message, broadcast.payload,
                            std::ranges::any_of(bag.readers, waits));
            for (std::uint32_t row = 0; !losses_.empty() && row < bag.readers.size(); ++row) {
                if (waits(bag.readers[row])) count_loser(losses_, row);
            }
        }
    }

    template <class AnyMessage>
    void convert_message(std::uint32_t population, AnyMessage& message, std::vector<Word>& payload,
                         bool is_reported) {
        const EventTypeId earlier = message.event_type;
        convert_payload(population, message.from_host ? Agent{} : message.sender, message.event_type, payload,
                        is_reported);
        if (message.from_host) {
            if (earlier != message.event_type)
                message.label = Symbol(saved_.event_types[message.event_type].name);
            return;
        }
        const std::uint32_t senders = population_of(message.sender);
        if (senders >= saved_.populations.size()) return;
        const auto [known, is_new] =
            labels_.try_emplace({senders, earlier, message.event_type, message.label});
        if (is_new) known->second = convert_label(senders, earlier, message.event_type, message.label);
        message.label = known->second.number;
        if (!is_reported || !message.cancellable || known->second.text.empty() || !lives(message.sender))
            return;
        line(
            senders, Fate::Kept, message.event_type,
            fmt::format("no code cancels '{}', the label of some that are on their way", known->second.text));
    }

    /// It has a text only if the behaviour has lost the label.
    [[nodiscard]] SavedLabel convert_label(std::uint32_t senders, EventTypeId earlier, EventTypeId now,
                                           Symbol label) const {
        const std::string& event = saved_.event_types[earlier].name;
        const auto labels = senders < saved_.mailbags.size() ? std::span(saved_.mailbags[senders].labels)
                                                             : std::span<SavedLabel>();
        const auto listed = std::ranges::find(labels, label, &SavedLabel::number);
        if (listed == labels.end() && label != Symbol(event)) return {{}, label};

        const ProgramData& code = program(senders);
        std::string text = listed != labels.end() ? listed->text : event;
        if (!code.labels.contains(text))
            text = text == event ? saved_.event_types[now].name : present_name(code, text);
        if (const auto found = code.labels.find(text); found != code.labels.end()) return {{}, found->second};
        return {listed != labels.end() ? text : "", Symbol(text)};
    }

    /// It leaves in `losses_` the lines by which the receiver loses something.
    void convert_payload(std::uint32_t population, Agent sender, EventTypeId& type,
                         std::vector<Word>& payload, bool is_reported) {
        // What a sender sends matters only where the save does not tell what its receiver read.
        const std::uint32_t senders = saved_.mailbags.empty() ? population_of(sender) : ~0U;
        const auto [known, is_new] = conversions_.try_emplace({population, type, senders});
        if (is_new) known->second = plan(population, type, senders);
        const Conversion& conversion = known->second;
        type = conversion.event_type;
        losses_.clear();
        const auto report = [&](Fate fate, const std::string& detail) {
            Line* const reported = is_reported ? &line(population, fate, type, detail) : nullptr;
            if (reported != nullptr && fate != Fate::Kept) losses_.push_back(reported);
        };
        for (const auto& [fate, detail] : conversion.remarks) report(fate, detail);
        if (!conversion.changes_payload && !conversion.checks_values) return;

        const std::vector<Word> earlier = std::exchange(payload, {});
        for (const Conversion::Field& field : conversion.fields) {
            const Value before = value_from(&earlier[field.from], field.earlier);
            Value after = convert_number(before, field.now);
            if (!is_exact(before, after))
                report(Fate::Reset, fmt::format("its field '{}' had values that {} cannot hold exactly",
                                                field.name, field.now == Type::Int ? "an int" : "a float"));
            if (field.checked != nullptr &&
                !field.checked->enumeration->has(after.as<Symbol>().value_or(Symbol()))) {
                report(Fate::Reset, fmt::format("its field '{}' had values that its enum lacks", field.name));
                after = field.checked->initial;
            }
            payload.insert(payload.end(), after.bits().begin(), after.bits().begin() + words_in(field.now));
        }
    }

    Conversion plan(std::uint32_t population, EventTypeId type, std::uint32_t senders) {
        const SavedEventType earlier = saved_.event_types[type];
        SavedEventType now{present_name(program(population), earlier.name)};
        const std::optional<std::uint32_t> declared = program(population).match_event(now.name);
        Conversion conversion{type};
        if (!declared) {
            conversion.remarks.emplace_back(Fate::Dropped, "some were on their way, and it is not declared");
            return conversion;
        }
        if (now.name != earlier.name)
            conversion.remarks.emplace_back(Fate::Kept, fmt::format("was '{}'", earlier.name));

        for (std::uint32_t next = 0; const auto& [name, initial] : earlier.defaults) {
            const std::uint32_t from = std::exchange(next, next + words_in(initial.type()));
            const Variable* const heir = heir_of(name, earlier, program(population).events[*declared]);
            if (heir == nullptr && was_read(population, type, name, senders))
                conversion.remarks.emplace_back(Fate::Dropped, fmt::format("its field '{}'", name));
            const Type wanted = heir != nullptr ? heir->type() : initial.type();
            if (!converts(initial.type(), wanted)) {
                conversion.remarks.emplace_back(
                    Fate::Reset,
                    fmt::format("its field '{}' had the type {}", heir->name, name_of(initial.type())));
                conversion.changes_payload = true;
                continue;
            }
            const std::string& own_name = heir != nullptr ? heir->name : name;
            if (own_name != name)
                conversion.remarks.emplace_back(Fate::Kept,
                                                fmt::format("its field '{}' was '{}'", own_name, name));
            conversion.changes_payload =
                conversion.changes_payload || wanted != initial.type() || own_name != name;
            const bool is_checked = heir != nullptr && heir->enumeration && is_patched(population);
            conversion.checks_values = conversion.checks_values || is_checked;
            conversion.fields.push_back(
                {from, initial.type(), wanted, own_name, is_checked ? heir : nullptr});
            now.defaults.push_back({own_name, convert_number(initial, wanted)});
        }
        if (now.name == earlier.name && !conversion.changes_payload) return conversion;
        conversion.event_type = static_cast<EventTypeId>(saved_.event_types.size());
        saved_.symbols.push_back(now.name);
        saved_.event_types.push_back(std::move(now));
        return conversion;
    }

    /// The present field that takes the value of a sent one. Of two that it could take, it prefers its latest
    /// name.
    static const Variable* heir_of(const std::string& name, const SavedEventType& sent, const Event& event) {
        const auto is_sent = [&](const std::string& other) {
            return std::ranges::find(sent.defaults, other, &SavedValue::name) != sent.defaults.end();
        };
        for (const Variable& field : event.declared_fields) {
            if (field.name == name) return &field;
            const auto first = std::ranges::find_if(field.renamed_from, is_sent);
            if (first != field.renamed_from.end() && *first == name && !is_sent(field.name)) return &field;
        }
        return nullptr;
    }

    /// Whether the earlier receiver declared the field.
    [[nodiscard]] bool was_read(std::uint32_t population, EventTypeId type, const std::string& name,
                                std::uint32_t senders) const {
        if (!saved_.mailbags.empty())
            return std::ranges::none_of(saved_.mailbags[population].unread_fields,
                                        [&](const SavedUnreadField& field) {
                                            return field.event_type == type && field.name == name;
                                        });
        return senders >= saved_.populations.size() ||
               std::ranges::none_of(program(senders).effects, [&](const Effect& effect) {
                   return effect.is_message() && effect.event.name == saved_.event_types[type].name &&
                          std::ranges::count(effect.event.fields, name, &Field::name) > 0;
               });
    }

    Line& line(std::uint32_t population, Fate fate, EventTypeId type, const std::string& detail) {
        const std::string& event = saved_.event_types[type].name;
        const auto [found, is_new] = lines_[population].try_emplace({event, detail});
        if (is_new)
            found->second.change = {program(population).name, Change::Part::Mail, fate, event, detail};
        return found->second;
    }

    SavedWorld& saved_;
    std::span<const AgentTable* const> present_;
    std::map<std::tuple<std::uint32_t, EventTypeId, std::uint32_t>, Conversion> conversions_;
    std::map<std::tuple<std::uint32_t, EventTypeId, EventTypeId, Symbol>, SavedLabel> labels_;
    std::vector<std::map<std::pair<std::string, std::string>, Line>>
        lines_;  ///< By population, event and detail.
    Losses losses_;
};

}  // namespace

std::vector<std::vector<Change>> convert_mail(SavedWorld& saved, std::span<const AgentTable* const> present) {
    return MailConverter(saved, present).run();
}

}  // namespace formic::runtime
