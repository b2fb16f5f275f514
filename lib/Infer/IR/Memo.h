// Answers that are worked out once, for all threads.

#ifndef ALLOCFN_INFER_IR_MEMO_H
#define ALLOCFN_INFER_IR_MEMO_H

#include <map>
#include <mutex>

namespace allocfn::infer {

template <typename Key, typename Answer> class Memo {
public:
  /// Calls \p Find if there is no answer yet. Two threads may do so at once,
  /// and must find the same. The result lasts as long as the Memo.
  template <typename Callback>
  const Answer &get(const Key &Question, Callback Find) {
    std::unique_lock<std::mutex> Lock(Mutex);
    if (auto Found = Known.find(Question); Found != Known.end())
      return Found->second;
    Lock.unlock();
    Answer New = Find();
    Lock.lock();
    return Known.try_emplace(Question, std::move(New)).first->second;
  }

private:
  std::mutex Mutex;
  std::map<Key, Answer> Known;
};

} // namespace allocfn::infer

#endif
