#include "formic_sentry.hpp"

#include <algorithm>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "runtime/tool_access.hpp"
#include "sentry_inputs.hpp"
#include "variants.hpp"

namespace formic::bench {
namespace {

using sentry::dt;

class FormicCrowd final : public Contender {
public:
    FormicCrowd(std::size_t agents, Variant variant, World world)
        : world_(std::move(world)), sentries_(*world_.add(load_sentry(variant))) {
        if (variant == Variant::Host) bind_updates();
        *sentries_.create(agents);
        *world_.start();
        if (variant == Variant::Wide) spread_over_copies();
    }

    void tick(const float* dist, const float* hp) override {
        std::copy_n(dist, dist_.span().size(), dist_.span().begin());
        std::copy_n(hp, hp_.span().size(), hp_.span().begin());
        *world_.tick(dt);
    }

    [[nodiscard]] sentry::Totals totals() const override {
        sentry::Totals totals{{}, sum("stamina"), sum("ammo"), sum("x"), sum("alerts")};
        for (const std::string& prefix : path_prefixes_) {
            for (std::size_t leaf = 0; leaf < sentry::leaves.size(); ++leaf) {
                const std::string path = prefix + std::string(sentry::leaves[leaf]);
                totals.in_leaf[leaf] += sentries_.count_in(*sentries_.state(path));
            }
        }
        return totals;
    }

private:
    [[nodiscard]] Column<float> column(std::string_view name) const { return *sentries_.column<float>(name); }

    [[nodiscard]] double sum(std::string_view name) const {
        const std::span<float> values = column(name).span();
        return std::accumulate(values.begin(), values.end(), 0.0);
    }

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
        *sentries_.bind("update_idle",
                        [=](Agent self) { stamina[self] = std::min(stamina[self] + 8 * dt, 100.0F); });
        *sentries_.bind("update_patrol", march(2));
        *sentries_.bind("update_chase", march(6));
        *sentries_.bind("update_attack", [=](Agent self) { ammo[self] -= 16 * dt; });
        *sentries_.bind("update_search", [=](Agent self) { x[self] += speed[self] * dt; });
        *sentries_.bind("update_flee", [=](Agent self) { x[self] -= speed[self] * dt; });
    }

    // A tick of no length moves no timer and no variable, and leaves the lobby empty for good.
    void spread_over_copies() {
        std::uint32_t row = 0;
        for (float& copy : dist_.span()) copy = static_cast<float>(sentry::hash(7 * row++ + 3) % wide_copies);
        *world_.tick(0);
        path_prefixes_.clear();
        for (std::uint32_t copy = 0; copy < wide_copies; ++copy)
            path_prefixes_.push_back(copy_name(copy) + ".");
    }

    World world_;
    Population& sentries_;
    Column<float> dist_ = column("dist");
    Column<float> hp_ = column("hp");
    std::vector<std::string> path_prefixes_{""};
};

std::string yaml_of(Variant variant) {
    if (variant == Variant::Wide) return wide_yaml();
    return variant == Variant::Host ? host_yaml() : sentry_yaml();
}

}  // namespace

Program load_sentry(Variant variant) {
    return *load_text({"sentry.yaml", yaml_of(variant)});
}

World make_world(const WorldOptions& options, VectorTarget target) {
    World world(options);
    if (target) runtime::use_vector_target(world, *target);
    return world;
}

std::unique_ptr<Contender> make_formic(std::size_t agents, Variant variant, World world) {
    return std::make_unique<FormicCrowd>(agents, variant, std::move(world));
}

}  // namespace formic::bench
