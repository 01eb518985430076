#include "tools/equivalence/scenario_text.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/number_text.hpp"
#include "formats/yaml_emitter.hpp"
#include "tools/scenario/numbers.hpp"

namespace formic::equivalence {
namespace {

using Layout = formats::YamlEmitter::Layout;
using scenario::Shown;
using scenario::ShownField;

Shown shown_from(const analysis::Example& example) {
    const Value& value = example.value;
    if (const auto flag = value.as<bool>()) return *flag;
    if (value.type() == Type::Symbol) return example.text.substr(1, example.text.size() - 2);
    if (const auto agent = value.as<Agent>()) return *agent == Agent() ? Shown() : std::string(subject_agent);
    return scenario::parts_of(value);
}

Shown plain_value(Type type, const SharedEnumeration& enumeration) {
    if (type == Type::List) return scenario::ShownItems{false, {}};
    if (type == Type::Bool) return false;
    if (type == Type::Symbol) return enumeration ? enumeration->values.front() : std::string();
    if (type == Type::Moment) return std::string("never");
    return type == Type::Agent ? Shown() : scenario::Numbers(words_in(type), 0);
}

// The same for one name in both behaviours, and unlike what code usually assigns.
Shown odd_value(const std::string& name, const Value& initial, const SharedEnumeration& enumeration) {
    const Type type = initial.type();
    if (const auto flag = initial.as<bool>()) return !*flag;
    if (type == Type::Symbol) return enumeration ? enumeration->values.back() : "odd";
    if (type == Type::Agent) return {};
    return scenario::Numbers(type == Type::Moment ? 1 : words_in(type), 11 + Symbol(name).id % 79);
}

Shown odd_list(const std::string& name, Type item, const SharedEnumeration& enumeration) {
    return scenario::ShownItems{false, {{{}, odd_value(name, {item, {}}, enumeration)}}};
}

Shown odd_value(const runtime::Variable& variable) {
    if (!variable.collection) return odd_value(variable.name, variable.initial, variable.enumeration);
    const CollectionShape& shape = variable.collection->shape;
    if (!shape.key) return odd_list(variable.name, shape.item, variable.enumeration);
    const std::string key = shape.key == Type::Agent
                                ? std::string(subject_agent)
                                : scenario::to_text(odd_value(variable.name, {*shape.key, {}},
                                                              variable.collection->key_enumeration));
    return scenario::ShownItems{true,
                                {{key, odd_value(variable.name, {shape.item, {}}, variable.enumeration)}}};
}

Shown odd_result(const runtime::HostDeclaration& query, Type type) {
    return query.result_shape ? odd_list(query.name, query.result_shape->item, query.result_enumeration)
                              : odd_value(query.name, {type, {}}, query.result_enumeration);
}

class ScenarioWriter {
public:
    ScenarioWriter(const Staging& staging, const FlatMachine& machine)
        : staging_(staging),
          alphabet_(staging.flat.alphabet),
          machine_(machine),
          program_(runtime::ProgramData::of(machine.source.original)) {}

    std::string write(std::span<const Program> cast, const std::string& file,
                      const std::vector<Fact>& expected) {
        out_.begin_map();
        write_entry("scenario", "difference");
        write_stand_ins(cast);
        const std::vector<Letter>& word = staging_.counterexample.word;
        const std::vector<FlatMachine>& both = staging_.flat.machines;
        const bool start_matters = word.empty() || both[0].start_varies() || both[1].start_varies();
        const std::vector<ShownField> values =
            changes_for(start_matters ? staging_.counterexample.start : word[0].combination, word.empty());
        write_table("globals", among(values, true));
        out_.text("agents");
        out_.begin_list();
        out_.begin_map();
        write_entry("name", subject_agent);
        write_entry("behavior", file);
        write_table("set", among(values, false));
        out_.end_map();
        out_.end_list();

        out_.text("steps");
        out_.begin_list();
        for (auto first = word.begin(); first != word.end();) {
            const auto end =
                std::find_if(first, word.end(), [](Letter l) { return l.event == Letter::tick; }) + 1;
            write_tick({first, end}, end == word.end());
            first = end;
        }
        if (staging_.wait > 0) write_step([&] { write_entry("wait", fmt::format("{}s", staging_.wait)); });
        for (const Fact& fact : expected) write_step([&] { write_expectation(fact); });
        write_step([&] { write_entry("print", subject_agent); });
        out_.end_list();
        out_.end_map();
        return out_.finish();
    }

private:
    void write_entry(std::string_view key, std::string_view text) {
        out_.text(key);
        out_.text(text);
    }

    void write_items(const scenario::ShownItems& whole) {
        whole.is_map ? out_.begin_map(Layout::OneLine) : out_.begin_list(Layout::OneLine);
        for (const auto& [key, item] : whole.items) {
            if (whole.is_map) out_.quoted(key);
            write_value(item);
        }
        whole.is_map ? out_.end_map() : out_.end_list();
    }

    void write_value(const Shown& value) {
        if (const auto* items = std::get_if<scenario::ShownItems>(&value)) return write_items(*items);
        if (const auto* text = std::get_if<std::string>(&value)) return out_.quoted(*text);
        const auto* const parts = std::get_if<scenario::Numbers>(&value);
        if (parts == nullptr) return out_.text(scenario::to_text(value));
        if (parts->size() > 1) out_.begin_list(Layout::OneLine);
        for (const double part : *parts) out_.text(spell_number(part));
        if (parts->size() > 1) out_.end_list();
    }

    void write_table(std::string_view key, const std::vector<ShownField>& fields) {
        if (fields.empty()) return;
        out_.text(key);
        out_.begin_map(Layout::OneLine);
        for (const auto& [name, value] : fields) {
            out_.text(name);
            write_value(value);
        }
        out_.end_map();
    }

    void write_step(const std::function<void()>& write_body) {
        out_.begin_map();
        write_body();
        out_.end_map();
    }

    void write_stand_ins(std::span<const Program> cast) {
        std::map<std::string, const runtime::HostDeclaration*> functions;
        for (const Program& program : cast) {
            for (const auto& function : runtime::ProgramData::of(program).host)
                functions[function.name] = &function;
        }
        if (functions.empty()) return;
        out_.text("host");
        out_.begin_map();
        for (const auto& [name, function] : functions) {
            out_.text(name);
            if (const std::optional<Type> type = function->result) {
                write_value(staging_.stirred ? odd_result(*function, *type)
                                             : plain_value(*type, function->result_enumeration));
            } else {
                out_.nothing();
            }
        }
        out_.end_map();
    }

    [[nodiscard]] bool is_global(const ShownField& field) const {
        return find_variable(machine_, field.name)->role == Role::Global;
    }

    [[nodiscard]] std::vector<ShownField> among(std::vector<ShownField> values, bool globals) const {
        std::erase_if(values, [&](const ShownField& field) { return is_global(field) != globals; });
        return values;
    }

    /// The values to set for the combination, without those that are set already.
    std::vector<ShownField> changes_for(Index combination, bool last) {
        const std::vector<analysis::Example>& examples = alphabet_.combinations[combination].examples;
        std::vector<ShownField> changes;
        for (const runtime::Variable& own : program_.variables) {
            if (own.role == Role::Hidden ||
                (own.role == Role::Param && staging_.flat.fixed_params.contains(own.name)))
                continue;
            const auto example = std::ranges::find_if(examples, [&](const analysis::Example& e) {
                return e.name == own.name && e.value.type() == own.type();
            });
            const auto is_open = [&](const FlatMachine& machine) {
                const runtime::Variable* const there = find_variable(machine, own.name);
                return there != nullptr && there->role != Role::Param &&
                       default_key(*there) == default_key(own) && !there->min && !there->max;
            };
            const std::vector<FlatMachine>& both = staging_.flat.machines;
            const bool stirs = last && staging_.stirred && std::ranges::all_of(both, is_open);
            if (example == examples.end() && !stirs) continue;
            Shown value = example != examples.end() ? shown_from(*example) : odd_value(own);
            const std::string text = scenario::to_text(value);
            if (std::exchange(latest_[own.name], text) != text)
                changes.push_back({own.name, std::move(value)});
        }
        return changes;
    }

    void write_tick(std::span<const Letter> letters, bool last) {
        std::vector<ShownField> changes = changes_for(letters[0].combination, last);
        for (ShownField& change : changes) {
            if (!is_global(change)) change.name = fmt::format("{}.{}", subject_agent, change.name);
        }
        if (!changes.empty()) write_step([&] { write_table("set", changes); });
        for (const Letter letter : letters.first(letters.size() - 1)) {
            const std::string& name = alphabet_.events[letter.event];
            if (const auto declared = program_.match_event(name))
                write_step([&] { write_send(name, program_.events[*declared]); });
        }
        write_step([&] { write_entry("tick", "1"); });
    }

    void write_send(const std::string& name, const runtime::Event& event) {
        std::vector<ShownField> data;
        for (const runtime::Variable& field : event.declared_fields) {
            if (staging_.stirred)
                data.push_back({field.name, odd_value(field.name, {field.type(), {}}, field.enumeration)});
        }
        out_.text("send");
        out_.begin_map(Layout::OneLine);
        write_entry("to", subject_agent);
        write_entry("event", name);
        write_table("data", data);
        out_.end_map();
    }

    void write_expectation(const Fact& fact) {
        out_.text("expect");
        out_.begin_map(Layout::OneLine);
        if (fact.kind <= Fact::Kind::Var) {
            write_table(subject_agent, {{fact.name, fact.value}});
            return out_.end_map();
        }
        out_.text(subject_agent);
        out_.begin_map(Layout::OneLine);
        if (fact.kind == Fact::Kind::Called) {
            write_table("called", {{fact.name, fact.value}});
        } else {
            out_.text("emitted");
            out_.begin_map(Layout::OneLine);
            write_entry("event", fact.name);
            write_table("data", fact.data);
            write_entry("count", scenario::to_text(fact.value));
            out_.end_map();
        }
        out_.end_map();
        out_.end_map();
    }

    const Staging& staging_;
    const Alphabet& alphabet_;
    const FlatMachine& machine_;
    const runtime::ProgramData& program_;
    std::map<std::string, std::string> latest_;
    formats::YamlEmitter out_;
};

}  // namespace

std::string Fact::subject() const {
    if (kind == Kind::Status) return "the status";
    if (kind == Kind::State) return "the state";
    if (kind == Kind::Var) return fmt::format("'{}'", name);
    if (kind == Kind::Called) return fmt::format("the number of calls of '{}'", name);
    std::string text = fmt::format("the number of emissions of '{}'", name);
    for (const ShownField& field : data) {
        text += fmt::format("{} {} = {}", &field == data.data() ? " with" : ",", field.name,
                            scenario::to_text(field.value));
    }
    return text;
}

std::string scenario_text(const Staging& staging, const FlatMachine& machine, std::span<const Program> cast,
                          const std::string& file, const std::vector<Fact>& expected) {
    return ScenarioWriter(staging, machine).write(cast, file, expected);
}

}  // namespace formic::equivalence
