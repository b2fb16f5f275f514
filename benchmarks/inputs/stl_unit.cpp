// A small file that instantiates much of the standard library. Each copy gets
// its own name for the one function.

#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

struct Item {
  std::string Name;
  std::vector<int> Values;
};

int unitXXXX(std::map<std::string, std::shared_ptr<Item>> &ByName,
             std::unordered_map<int, std::string> &Names) {
  std::vector<std::unique_ptr<Item>> All;
  for (auto &[Number, Name] : Names) {
    All.push_back(std::make_unique<Item>());
    ByName[Name] = std::make_shared<Item>();
    ByName[Name]->Values.push_back(Number);
    Names[Number + 1] = Name;
  }
  return All.size();
}
