from tests.index.languages.checks import outline, signatures

SOURCE = """
    module Hive
      # Holds honey.
      class Comb::Cell < Base
        # Six of them.
        SIDES = 6
        attr_accessor :wax, :honey

        def initialize(wax, # soft
                       honey: nil)
        end

        # Hidden.
        private def full? = true
        def depth=(value) end
        def self.build; end
        class << self
          def fresh!; end
        end
        alias filled? full?
        define_method(:cap) { }
      end
      Bee = Struct.new(:name) do
        def <=>(other) end
      end
    end
    def main; end
"""


def test_symbols():
    assert outline("a.rb", SOURCE) == [
        "namespace Hive 1-25",
        "  class Hive.Comb.Cell 2-21",
        "    constant Hive.Comb.Cell.SIDES 4-5",
        "    property Hive.Comb.Cell.wax 6-6",
        "    property Hive.Comb.Cell.honey 6-6",
        "    constructor Hive.Comb.Cell.initialize 8-10",
        "    method Hive.Comb.Cell.full? 12-13",
        "    method Hive.Comb.Cell.depth= 14-14",
        "    method Hive.Comb.Cell.build 15-15",
        "    method Hive.Comb.Cell.fresh! 17-17",
        "    method Hive.Comb.Cell.filled? 19-19",
        "    method Hive.Comb.Cell.cap 20-20",
        "  class Hive.Bee 22-24",
        "    property Hive.Bee.name 22-22",
        "    method Hive.Bee.<=> 23-23",
        "function main 26-26",
    ]


def test_signatures():
    assert signatures("a.rb", SOURCE) == [
        "module Hive",
        "class Comb::Cell < Base",
        "SIDES = 6",
        "attr_accessor :wax",
        "attr_accessor :honey",
        "def initialize(wax, honey: nil)",
        "def full?",
        "def depth=(value)",
        "def self.build",
        "def self.fresh!",
        "alias filled? full?",
        "define_method(:cap)",
        "Bee = Struct.new(:name)",
        ":name",
        "def <=>(other)",
        "def main",
    ]


def test_a_path_that_starts_at_the_top_or_at_an_enclosing_module():
    source = "module A\n  class ::B; end\n  class A::C; end\n  X, Y = 1, 2\nend\n"
    assert outline("a.rb", source)[1:] == [
        "  class B 2-2",
        "  class A.C 3-3",
        "  constant A.X 4-4",
        "  constant A.Y 4-4",
    ]
