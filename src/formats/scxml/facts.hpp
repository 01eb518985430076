// What SCXML leaves unsaid and a behaviour must declare: types, events and their fields. A chart is
// translated again and again, each time with the facts that the last pass has found, until a pass finds no
// new ones.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/diagnostics.hpp"
#include "formats/scxml/code.hpp"
#include "model/behavior.hpp"

namespace formic::formats::scxml {

/// How much a use tells of a type that no assignment fixes.
enum class Evidence : std::uint8_t { None, Tested, Added, Operand };

/// A variable, or a field of an event.
struct Slot {
    Text name;  ///< In Formic.
    ValueSet range;
    Sort guess = Sort::Number;
    Evidence evidence = Evidence::None;

    // Of variables only.
    std::optional<std::size_t> order;  ///< Its place among them.
    std::optional<Code> initial;
    bool tracked = false;  ///< A boolean has no value to spare for `undefined`, so a second var tells.
};

/// The events of a transition, each without `.*`; `*` for all.
using Descriptors = std::vector<std::string>;

/// The key of the field that holds `_event.data` when that is a single value.
inline constexpr std::string_view whole_data = " ";

/// Gives names that Formic accepts, each only once.
class NamePool {
public:
    explicit NamePool(std::set<std::string> reserved) : taken_(std::move(reserved)) {}

    [[nodiscard]] bool is_free(const std::string& name) const;
    std::string take(std::string_view wanted);

private:
    std::set<std::string> taken_;
};

class Facts {
public:
    Facts();

    /// `ids` are distinct.
    void declare_variables(const std::vector<Text>& ids);
    Slot* variable(const std::string& id);
    /// The name of a var that the translation needs for itself. It starts at zero.
    const std::string& own_variable(const std::string& purpose, Type type, const Location& where);
    /// The var that tells whether a boolean has been given a value.
    const std::string& tracker(Slot& boolean);
    /// The local that tells whether an error has ended a block.
    [[nodiscard]] const std::string& failure_local() const { return failure_local_; }

    void declare_event(const std::string& name, const Location& where);
    /// All but `*`.
    [[nodiscard]] const std::set<std::string>& event_names() const { return event_names_; }
    Slot* find_field(const std::string& event, const std::string& key);
    Slot& sent_field(const std::string& event, const Text& key);
    Slot& read_field(const Descriptors& events, const Text& key);
    /// The fields that the data of these events can have. Empty if that is a single value.
    std::optional<std::set<std::string>> data_keys(const Descriptors& events);
    /// A field called `name` would hide `event.name`, so from now on it is renamed.
    void use_event_name();
    std::string field_name(const std::string& key);

    void declare_send_id(const std::string& id) { changed_ |= send_ids_.insert(id).second; }
    [[nodiscard]] const std::set<std::string>& send_ids() const { return send_ids_; }
    void use_generated_ids() { changed_ |= !std::exchange(uses_generated_ids_, true); }
    [[nodiscard]] bool uses_generated_ids() const { return uses_generated_ids_; }

    /// `emit` cannot wait. So a delayed event for the host has a twin, which emits it and does nothing else.
    const std::string& reminder_of(const std::string& event);
    /// Their names, by event.
    [[nodiscard]] const std::map<std::string, std::string>& reminders() const { return reminders_; }

    /// Makes a delay of a string, and of its variables and fields, if one is wanted and it can be one.
    Code convert(const Code& value, Sort wanted);
    [[nodiscard]] bool has_converted() const { return has_converted_; }
    void forbid_converting() { may_convert_ = false; }

    /// Notes that the slot gets this value. False if their types differ.
    bool flow(const Code& value, Slot& slot);
    static void suggest(const Code& value, Sort sort, Evidence evidence);

    /// Ends a pass. False if another one would give the same result.
    bool advance();
    void declare_in(model::Behavior& behavior, Diagnostics& diagnostics);

private:
    struct Event {
        Location where;
        std::map<std::string, Slot> fields;
    };

    std::vector<std::pair<const std::string, Event>*> matching(const Descriptors& descriptors);
    void spread_reads(bool wildcards);
    void check_reads(Diagnostics& diagnostics);
    void guess_types();
    void declare_reminder(const model::Event& event, model::Behavior& behavior);

    NamePool names_;
    NamePool field_pool_;
    std::string failure_local_;
    std::map<std::string, Slot> variables_;
    std::map<std::string, model::Variable> own_variables_;
    std::map<std::string, Event> events_;
    std::map<std::pair<Descriptors, std::string>, Slot> reads_;
    std::map<std::string, std::string> field_names_;
    std::set<std::string> send_ids_;
    std::set<std::string> event_names_;
    std::map<std::string, std::string> reminders_;
    bool uses_generated_ids_ = false;
    bool may_convert_ = true;
    bool has_converted_ = false;
    bool awaits_fields_ = false;  ///< Data has been tested before any of its fields was known.
    bool knows_all_fields_ = false;
    bool uses_event_name_ = false;
    bool changed_ = false;
};

}  // namespace formic::formats::scxml
