#include "property/game.hpp"

#include <algorithm>
#include <bit>

namespace formic::property {

Game::Game(Dice& dice, Playfield& worlds, bool plain)
    : dice_(dice),
      worlds_(worlds),
      overrides_params_(dice.chance(0.6)),
      pauses_(!plain && dice.chance(0.4)),
      sets_intervals_(!plain && dice.chance(0.4)) {}

void Game::populate(std::span<const std::size_t> sizes) {
    for (std::size_t population = 0; population < sizes.size(); ++population)
        worlds_.create(population, sizes[population]);
    remember_handles();
    for (std::size_t population = 0; population < sizes.size(); ++population) write_inputs(population, 1);
    for (std::size_t population = 0; has_archetypes() && population < sizes.size(); ++population)
        write_stores(population, std::min<std::size_t>(3 * sizes[population], 100));
    for (std::size_t population = 0; population < sizes.size(); ++population)
        change_squads(population, sizes[0] + sizes[1]);
    worlds_.start();
}

void Game::play_frame() {
    for (std::size_t population = 0; population < behavior_names.size(); ++population) {
        if (dice_.chance(0.3)) despawn_some(population);
        if (dice_.chance(0.3)) spawn_some(population);
        if (dice_.chance(0.2)) worlds_.create(population, dice_.between(1, churn(population)));
        remember_handles();
        if (has_archetypes()) {
            if (dice_.chance(0.2)) create_with_values(population);
            write_stores(population, dice_.below(2 * churn(population) + 3));
        }
        if (dice_.chance(0.2)) worlds_.set_param(population, setting(Role::Param));
        if (dice_.chance(0.3)) set_on_someone(population, Role::Var);
        if (overrides_params_ && dice_.chance(0.2)) set_on_someone(population, Role::Param);
        write_inputs(population, 0.25);
        choose_the_lucky(population);
        change_detail(population);
        if (has_resources()) change_capacities(population);
        change_squads(population, churn(population) + 1);
        if (!worlds_.behavior(population).events.empty()) send_mail(population);
    }
    if (dice_.chance(0.3)) worlds_.set_global(setting(Role::Global));
    if (dice_.chance(0.3)) worlds_.start();
    worlds_.tick(
        dice_.one_of<double>({1.0 / 60, 1.0F / 30, 1.0 / 64, 0.05, 0.1F, 0, 0.7, dice_.unit() / 10}));
}

std::size_t Game::churn(std::size_t population) const {
    return std::min<std::size_t>(worlds_.rows(population) / 8 + 1, 20);
}

void Game::spawn_some(std::size_t population) {
    for (std::size_t left = dice_.between(1, churn(population)); left > 0; --left) {
        std::vector values{setting(Role::Input), setting(Role::Var)};
        if (overrides_params_ && dice_.chance(0.1)) values.push_back(setting(Role::Param));
        SpawnOptions options;
        if (has_archetypes() && dice_.chance(0.5)) {
            options.user_value = dice_.below(3);
            const model::Variable& store = any_store(population);
            if (store.role != Role::Global)
                options.items.push_back({store.name.value, items_for(store, population)});
        }
        worlds_.spawn(population, values, options);
    }
}

void Game::despawn_some(std::size_t population) {
    for (std::size_t left = dice_.between(1, 2 * churn(population)); left > 0; --left) {
        if (const Agent agent = someone(population); agent != Agent{}) worlds_.despawn(population, agent);
    }
}

void Game::set_on_someone(std::size_t population, Role role) {
    if (const Agent agent = someone(population); agent != Agent{})
        worlds_.set(population, agent, setting(role));
}

// Floats change in every frame, so that conditions flip.
void Game::write_inputs(std::size_t population, double share_of_others) {
    std::vector<Value> values(worlds_.rows(population));
    for (const Slot& slot : slots_of(has_archetypes())) {
        if (slot.role() != Role::Input || (slot.sort() != 'f' && !dice_.chance(share_of_others))) continue;
        for (Value& value : values) value = input(slot, population);
        worlds_.write_input(population, slot.name, values);
    }
}

void Game::choose_the_lucky(std::size_t population) {
    std::vector<Value> lucky(worlds_.rows(population), false);
    for (std::size_t left = dice_.below(3); left > 0; --left) lucky[dice_.below(lucky.size())] = true;
    worlds_.write_input(population, "lucky", lucky);
}

void Game::change_detail(std::size_t population) {
    for (std::size_t left = dice_.below(worlds_.rows(population) / 8 + 3); left > 0; --left) {
        const Agent agent = someone(population);
        if (agent == Agent{}) continue;
        if (pauses_ && dice_.chance(0.7)) worlds_.set_paused(population, agent, dice_.chance(0.35));
        if (sets_intervals_ && dice_.chance(0.4))
            worlds_.set_tick_interval(population, agent, dice_.one_of({1U, 1U, 2U, 3U, 4U}));
    }
}

bool Game::has_resources() const {
    return std::ranges::any_of(worlds_.behavior(0).variables, &model::Variable::is_resource);
}

void Game::change_capacities(std::size_t population) {
    const NamedValue capacity{dice_.pick(resource_names), dice_.one_of({0, 0, 1, 1, 1, 2, 3})};
    if (dice_.chance(0.35)) {
        worlds_.set_param(population, capacity);
    } else if (const Agent agent = someone(population); agent != Agent{} && dice_.chance(0.2)) {
        worlds_.set(population, agent, capacity);
    }
}

// Half the recruits go to the first rows, so that some squads are large.
void Game::change_squads(std::size_t population, std::size_t changes) {
    const std::optional<Text>& members = worlds_.behavior(population).members;
    if (!members) return;
    const auto named =
        static_cast<std::size_t>(std::ranges::find(kind_names, members->value) - kind_names.begin());
    for (; changes > 0; --changes) {
        const std::size_t kind = named == base_kind ? dice_.below(2) : named;
        const Agent member = someone(dice_.chance(0.95) ? kind : 1 - kind);
        const Agent leader =
            dice_.chance(0.5)
                ? someone(population)
                : worlds_.agent_at(population,
                                   dice_.below(std::min<std::size_t>(worlds_.rows(population), 3)));
        if (member == Agent{} || leader == Agent{}) continue;
        dice_.chance(0.8) ? worlds_.join(member, leader) : worlds_.leave(member);
    }
}

void Game::send_mail(std::size_t population) {
    for (std::size_t left = dice_.below(worlds_.rows(population) / 2 + 3); left > 0; --left) {
        const Agent agent = dice_.chance(0.1) ? dice_.pick(handles_[population]) : someone(population);
        if (agent == Agent{}) continue;
        const Letter sent = letter(population);
        if (dice_.chance(0.2)) {
            worlds_.cancel(population, agent, sent.event);
        } else {
            worlds_.send(population, agent, sent);
        }
    }
    if (dice_.chance(0.25)) worlds_.send(population, std::nullopt, letter(population));
    if (dice_.chance(0.02)) {
        // More than an uninterruptible state can keep.
        const Agent flooded = dice_.pick(handles_[population]);
        const Letter sent = letter(population);
        for (std::size_t left = dice_.between(256, 258); left > 0; --left)
            worlds_.send(population, flooded, sent);
    }
}

Letter Game::letter(std::size_t population) {
    const model::Event& event = dice_.pick(worlds_.behavior(population).events);
    Letter made{event.name.value == "*" ? "stranger" : event.name.value};
    for (const model::Variable& field : event.fields) {
        if (dice_.chance(0.7))
            made.fields.push_back({field.name.value, value_for(field.name.value[1], population)});
    }
    if (dice_.chance(0.3)) made.options.sender = dice_.pick(dice_.pick(handles_));
    if (dice_.chance(0.4)) made.options.delay = dice_.one_of({1.0 / 60, 0.05, 0.1, 0.75});
    return made;
}

// A zero that is given takes the place of an `initial`, as any other value does.
void Game::create_with_values(std::size_t population) {
    const Agent agent = worlds_.create(population, 1).front();
    for (const char* name : {"vf0", "vi0", "vu0", "vm0"}) {
        if (dice_.chance(0.5)) worlds_.set(population, agent, {name, Value(Slot{name}.type(), {})});
    }
    if (dice_.chance(0.5)) worlds_.set(population, agent, {"pf0", dice_.number()});
    if (dice_.chance(0.5)) worlds_.set_items(population, agent, "vLf", {});
    remember_handles();
}

void Game::write_stores(std::size_t population, std::size_t count) {
    for (; count > 0 && has_archetypes(); --count) {
        const Agent agent = someone(population);
        const model::Variable& store = any_store(population);
        const std::string& name = store.name.value;
        const Items items = items_for(store, population);

        if (store.role == Role::Global) {
            worlds_.set_global_items(name, items);
        } else if (store.role == Role::Param && !(overrides_params_ && dice_.chance(0.5))) {
            worlds_.set_param_items(population, name, items);
        } else if (agent != Agent{}) {
            worlds_.set_items(population, agent, name, items);
        }
        if (const Agent other = someone(population); other != Agent{} && dice_.chance(0.3))
            worlds_.set_user_value(population, other, dice_.below(1000) * 0x0123'4567'89AB'CDEFULL);
        const Agent key = value_for('c', population).as<Agent>().value();
        if (agent != Agent{}) worlds_.add_in_place(population, agent, key, dice_.integer());
    }
}

const model::Variable& Game::any_store(std::size_t population) {
    const std::vector<model::Variable>& variables = worlds_.behavior(population).variables;
    // Patches are checked on the inputs, which no code changes.
    const auto of_enums =
        std::ranges::find(variables, "iLe", [](const auto& each) { return each.name.value; });
    if (of_enums != variables.end() && dice_.chance(0.2)) return *of_enums;
    const model::Variable& variable = dice_.pick(variables);
    return is_collection(variable.type.type) ? variable : any_store(population);
}

// The name has the sorts: see `roll_stores`.
Items Game::items_for(const model::Variable& store, std::size_t population) {
    const std::string& name = store.name.value;
    Items items;
    for (std::size_t left = dice_.below(store.type.capacity + 1); left > 0; --left) {
        if (store.type.type == Type::Map) {
            const Value key = value_for(name[2], population);
            if (std::ranges::count(items.keys, key) > 0) continue;
            items.keys.push_back(key);
        }
        items.values.push_back(value_for(name.back(), population));
    }
    return items;
}

// A column can hold any NaN, but code must store only the one.
Value Game::input(const Slot& slot, std::size_t population) {
    if (slot.sort() == 'f' && dice_.chance(0.005)) return std::bit_cast<float>(0xFFC01234U);
    return value_for(slot.sort(), population);
}

NamedValue Game::setting(Role role) {
    const std::span<const Slot> declared = slots_of(has_archetypes());
    const Slot* slot = &dice_.pick(declared);
    while (slot->role() != role) slot = &dice_.pick(declared);
    return {slot->name, value_for(slot->sort(), dice_.below(2))};
}

// Handles are mostly of the declared kind, but may be stale, foreign or none.
Value Game::value_for(char sort, std::size_t population) {
    if (sort == 'e') return Symbol(dice_.pick(worlds_.behavior(population).enums.front().values).value);
    if (type_of_sort(sort) != Type::Agent || dice_.chance(0.1)) return dice_.value(type_of_sort(sort));
    const bool own_kind = (sort == 'k') == dice_.chance(sort == 'c' ? 0.5 : 0.9);
    return dice_.pick(handles_[own_kind ? population : 1 - population]);
}

Agent Game::someone(std::size_t population) {
    return worlds_.agent_at(population, dice_.below(worlds_.rows(population)));
}

void Game::remember_handles() {
    for (std::size_t population = 0; population < handles_.size(); ++population) {
        std::vector<Agent>& by_row = remembered_by_row_[population];
        by_row.resize(worlds_.rows(population));
        for (std::size_t row = 0; row < by_row.size(); ++row) {
            const Agent agent = worlds_.agent_at(population, row);
            if (agent != Agent{} && agent != by_row[row] && worlds_.follows(agent))
                handles_[population].push_back(by_row[row] = agent);
        }
    }
}

}  // namespace formic::property
