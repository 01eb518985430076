#include "formic_sentry.hpp"

#include <algorithm>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "runtime/world/tool_access.hpp"
#include "sentry_inputs.hpp"
#include "variants.hpp"

namespace formic::bench {
namespace {

using sentry::dt;

class FormicCrowd : public Contender {
public:
    [[nodiscard]] sentry::Totals totals() const override {
        sentry::Totals totals{{}, sum("stamina"), sum("ammo"), sum("x"), sum("alerts")};
        for (const std::string& prefix : path_prefixes) {
            for (std::size_t leaf = 0; leaf < sentry::leaves.size(); ++leaf) {
                const std::string path = prefix + std::string(sentry::leaves[leaf]);
                totals.in_leaf[leaf] += sentries.count_in(*sentries.state(path));
            }
        }
        return totals;
    }

protected:
    FormicCrowd(const Program& program, World&& empty)
        : world(std::move(empty)), sentries(*world.add(program)) {}

    [[nodiscard]] Column<float> column(std::string_view name) const { return *sentries.column<float>(name); }

    [[nodiscard]] double sum(std::string_view name) const {
        const std::span<float> values = column(name).span();
        return std::accumulate(values.begin(), values.end(), 0.0);
    }

    World world;
    Population& sentries;
    std::vector<std::string> path_prefixes{""};
};

class PollingCrowd final : public FormicCrowd {
public:
    PollingCrowd(std::size_t agents, Variant variant, World empty, const Pacing& pacing = {})
        : FormicCrowd(load_sentry(variant), std::move(empty)) {
        if (variant == Variant::Host) bind_updates();
        *sentries.create(agents);
        *world.start();
        if (variant == Variant::Distinct) spread_over_copies();
        if (variant == Variant::Tree) path_prefixes.clear();
        if (pacing) pacing(world, sentries);
    }

    void tick(const float* dist, const float* hp) override {
        std::copy_n(dist, dist_.span().size(), dist_.span().begin());
        std::copy_n(hp, hp_.span().size(), hp_.span().begin());
        *world.tick(dt);
    }

private:
    void bind_updates() {
        const auto speed = column("speed");
        const auto stamina = column("stamina");
        const auto ammo = column("ammo");
        const auto x = column("x");
        const auto march = [=](float effort) {
            return [=](Agent self) {
                stamina[self] -= effort * dt;
                x[self] += speed[self] * dt;
            };
        };
        *sentries.bind("update_idle",
                       [=](Agent self) { stamina[self] = std::min(stamina[self] + 8 * dt, 100.0F); });
        *sentries.bind("update_patrol", march(2));
        *sentries.bind("update_chase", march(6));
        *sentries.bind("update_attack", [=](Agent self) { ammo[self] -= 16 * dt; });
        *sentries.bind("update_search", [=](Agent self) { x[self] += speed[self] * dt; });
        *sentries.bind("update_flee", [=](Agent self) { x[self] -= speed[self] * dt; });
    }

    // A tick of no length moves no timer and no variable, and leaves the lobby empty for good.
    void spread_over_copies() {
        std::uint32_t row = 0;
        for (float& copy : dist_.span())
            copy = static_cast<float>(sentry::hash(7 * row++ + 3) % distinct_copies);
        *world.tick(0);
        path_prefixes.clear();
        for (std::uint32_t copy = 0; copy < distinct_copies; ++copy)
            path_prefixes.push_back(copy_name(copy) + ".");
    }

    Column<float> dist_ = column("dist");
    Column<float> hp_ = column("hp");
};

class ListeningCrowd final : public FormicCrowd {
public:
    ListeningCrowd(std::size_t agents, const Schedule& schedule, World empty)
        : FormicCrowd(*load(FORMIC_BENCH_DIR "/sentry_events.yaml"), std::move(empty)),
          agents_(*sentries.create(agents)),
          next_(schedule.begin()) {
        *world.start();
        for (std::size_t i = 0; i < events_.size(); ++i) events_[i] = *sentries.event(signal_names[i]);
    }

    void tick(const float* /*dist*/, const float* /*hp*/) override {
        for (const Delivery& delivery : *next_++) {
            *sentries.send(agents_[delivery.row], events_[static_cast<std::size_t>(delivery.signal)]);
        }
        *world.tick(dt);
    }

private:
    std::vector<Agent> agents_;
    std::array<EventId, signal_names.size()> events_;
    Schedule::const_iterator next_;
};

std::string yaml_of(Variant variant) {
    if (variant == Variant::Distinct) return distinct_yaml();
    return variant == Variant::Host ? host_yaml() : sentry_yaml();
}

}  // namespace

Program load_sentry(Variant variant) {
    if (variant == Variant::Tree) return *load(FORMIC_BENCH_DIR "/sentry_tree.yaml");
    return *load_text({"sentry.yaml", yaml_of(variant)});
}

World make_world(const WorldOptions& options, VectorTarget target) {
    World world(options);
    if (target) runtime::use_vector_target(world, *target);
    return world;
}

std::unique_ptr<Contender> make_formic(std::size_t agents, Variant variant, World world) {
    return std::make_unique<PollingCrowd>(agents, variant, std::move(world));
}

std::unique_ptr<Contender> make_formic(std::size_t agents, const Pacing& pacing, World world) {
    return std::make_unique<PollingCrowd>(agents, Variant::Plain, std::move(world), pacing);
}

std::unique_ptr<Contender> make_formic(std::size_t agents, const Schedule& schedule, World world) {
    return std::make_unique<ListeningCrowd>(agents, schedule, std::move(world));
}

}  // namespace formic::bench
