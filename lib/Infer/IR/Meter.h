// Tells the user how far a phase of inference has got.

#ifndef ALLOCFN_INFER_IR_METER_H
#define ALLOCFN_INFER_IR_METER_H

#include "Infer/IR/Ids.h"

#include "llvm/ADT/Twine.h"

#include <atomic>
#include <functional>
#include <thread>

namespace allocfn::infer {

class Meter {
public:
  /// \p Show may be empty. Only this thread calls it.
  explicit Meter(std::function<void(StringRef)> Show) : Show(std::move(Show)) {}

  void begin(const Twine &Name) {
    Phase = Name.str();
    if (Show)
      Show(Phase);
  }

  /// The phase now does \p Steps steps.
  void expect(size_t Steps) {
    Total = Steps;
    Done = Shown = 0;
  }

  /// Any thread may call this.
  void advance(size_t Steps = 1) {
    // So few take no time, and a percentage would only flicker.
    constexpr size_t FewestShown = 100;
    if (!Show || Total < FewestShown)
      return;
    size_t Percent = (Done += Steps) * 100 / Total;
    if (std::this_thread::get_id() == Owner && Percent > Shown)
      Show(Phase + ": " + std::to_string(Shown = Percent) + "%");
  }

private:
  std::function<void(StringRef)> Show;
  std::thread::id Owner = std::this_thread::get_id();
  std::string Phase;
  size_t Total = 0, Shown = 0;
  std::atomic<size_t> Done = 0;
};

} // namespace allocfn::infer

#endif
