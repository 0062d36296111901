import pytest

from ctxe_index.queries.navigation.navigator import Navigator
from tests.index.queries.navigation.fixture import check, check_definition, check_references

BEE = """
    #- bee.rb
    class Bee
      def fly; end
          ^^^
      def self.fly; end
    end
    class Wasp; def fly; end; end
    #- a.rb
"""


def test_a_constant_is_looked_up_lexically_then_in_ancestors_then_at_the_top():
    check_definition("""
        #- a.rb
        SIZE = 0
        class Base; SIZE = 1; end
        module Hive
          SIZE = 2
          ^^^^
          class Comb < Base; $0SIZE; end
        end
        Hive::$0SIZE
    """)
    check_definition("""
        #- base.rb
        class Base; SIZE = 1; end
                    ^^^^
        #- a.rb
        SIZE = 0
        module Hive; SIZE = 2; end
        class Hive::Comb < Base; def f = $0SIZE; end
        Hive::Comb::$0SIZE
    """)


def test_a_superclass_is_not_the_class_of_the_same_name():
    check_definition("""
        #- a.rb
        class Error; end
              ^^^^^
        module Hive; class Error < $0Error; end; ::$0Error; end
    """)


def test_a_namespace_that_no_file_opens():
    check_definition("""
        #- app/models/admin/user.rb
        class Admin::User; end
                     ^^^^
        #- app/jobs/a.rb
        class Job; def run = Admin::$0User.new; end
    """)


def test_a_module_is_defined_in_its_own_file_and_used_by_those_that_reopen_it():
    check_references("""
        #- lib/a.rb
        module Hive; class A; end; end
               ^^^^
        #- lib/hive.rb
        module $0Hive; autoload :A, "a"; end
        #- b.rb
        Hive::A
        ^^^^
    """)


def test_each_application_has_its_own_constants():
    check_definition("""
        #- one/Gemfile
        #- two/Gemfile
        #- one/user.rb
        class User; def name; end; end
        #- two/user.rb
        class User; def name; end; end
                        ^^^^
        #- two/a.rb
        User.new.$0name
    """)


@pytest.mark.parametrize(
    "code",
    [
        "bee = Bee.new; bee&.$0fly; [1].each { bee.dup.$0fly }",
        "class Bee; def go; $0fly; self.$0fly; send(:$0fly); end; private :$0fly; alias soar $0fly; end",
        "class Drone < Bee; def go = self.class.new.$0fly; def self.go = new.$0fly; end",
        "class Drone < Bee; def fly = $0super; end",
        "Drone = Class.new(Bee) { def go = $0fly }",
        "class Hive; attr_reader :bee; def initialize; @bee = Bee.new; end; end; Hive.new.bee.$0fly",
        "class Hive; def bee = @bee ||= Bee.new; def go; bee.$0fly; @bee.$0fly; end; end",
        "def bee(a); return unless a; a ? Bee.new : raise; end; bee(1).$0fly",
        "def f(a); return unless a.is_a?(Bee); a.$0fly; end",
        "def f(a); case a when Bee then a.$0fly end; end",
        "def self.bee = Bee.new; bee.$0fly",
        "begin; rescue Bee => e; e.$0fly; end",
        "QUEEN = Bee.new.freeze; QUEEN.$0fly",
        "def hatch = yield(Bee.new); hatch { |bee| bee.$0fly }",
        "Bee.class_eval { def go = $0fly }",
        "class Bee; define_method(:go) { $0fly }; end",
        "module Wings; def fly; end; end; class Bee; include Wings; end; Bee.new.$0fly",
        "puts(<<~TEXT)\n      #{Bee.new.$0fly}\n    TEXT",
    ],
)
def test_receivers(code):
    check_definition(f"{BEE}    {code}")


@pytest.mark.parametrize(
    "code",
    [
        "def f(a = Bee.new) = a.$0fly",
        "def bee(a) = a ? Bee.new : a.other; bee(1).$0fly",
        "class Hive; def initialize(a); @a = a || Bee.new; end; def go = @a.$0fly; end",
        "bee = Bee.new; def f = bee.$0fly",
        "class Bee; def go(other) = other.instance_eval { $0fly }; end",
    ],
)
def test_no_answer_where_the_receiver_is_not_known(code):
    check_definition(f"{BEE.replace('^', ' ')}    {code}")


@pytest.mark.parametrize(
    "code",
    [
        "class A; prepend Wings; def fly; end; end; A.new.$0fly",
        "module Legs; def fly; end; end; class A; include Legs; include Wings; end; A.new.$0fly",
        "module Legs; def fly; end; end; class A; include Wings, Legs; end; A.new.$0fly",
        "class A; extend Wings; def fly; end; $0fly; end; class B < A; end; B.$0fly",
        "class A; class << self; include Wings; end; end; A.$0fly",
        "class A; end; A.send(:include, Wings); A.new.$0fly",
        "module Wings; extend self; end; Wings.$0fly",
        "module M; def self.included(base) = base.extend(Wings); end; class A; include M; $0fly; end",
    ],
)
def test_mixins(code):
    check_definition(f"#- wings.rb\nmodule Wings; def fly; end; end\n{' ' * 18}^^^\n#- a.rb\n{code}")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("class Bee; def self.", "; end; end"),
        ("class Bee; class << self; def ", "; end; end; end"),
        ("class Bee; class << self; attr_reader :", "; end; end"),
        ("def Bee.", "; end"),
        ("class << Bee; def ", "; end; end"),
    ],
)
def test_singleton_methods(before, after):
    check_definition(f"""
        #- more.rb
        {before}swarm{after}
        {" " * len(before)}^^^^^
        #- bee.rb
        class Bee; def swarm; end; def self.go = $0swarm; end
        Bee.$0swarm
    """)


def test_module_functions():
    check_definition("""
        #- a.rb
        module Tools
          module_function
          def smoke; end
              ^^^^^
          def go = $0smoke
        end
        Tools.$0smoke
    """)


def test_names_that_end_in_a_mark_are_apart():
    check_references("""
        #- a.rb
        class Cell
          def full; end; def $0full?; end; def full!; end
        end
        Cell.new.full; Cell.new.full?; Cell.new.full!; cells.all?(&:full?); "".full?
                                ^^^^^                               ~~~~~
    """)
    check_references("""
        #- a.rb
        class Cell
          def wax; end; def $0wax=(wax) end
        end
        cell = Cell.new; cell.wax; cell.wax = 1; cell.wax += 1
                                        ^^^           ^^^
    """)


def test_an_instance_variable_is_shared_with_subclasses_but_not_with_the_class():
    check_references("""
        #- a.rb
        class Cell
          @wax = 0
          def initialize; $0@wax = 1; end
          def melt; @wax = nil; end
                    ^^^^
        end
        #- b.rb
        class Royal < Cell; def wax = @wax; end
                                      ^^^^
    """)


def test_a_block_has_its_own_variables_and_sees_those_around_it():
    check_references("""
        #- a.rb
        def count(cells)
          $0sum = 0
          cells.each { |sum| sum }
          cells.each { sum += f(sum:) }
                       ^^^      ^^^
        end
        def other = sum
    """)


def test_a_method_outside_classes_is_seen_by_the_files_that_require_it():
    check_references("""
        #- tools.rb
        def $0smoke; end
        #- a.rb
        require_relative "tools"
        class A; def go = smoke; end
                          ^^^^^
        #- b.rb
        smoke
        ~~~~~
    """)


def test_a_constructor_is_used_by_new():
    check_references("""
        #- a.rb
        class Bee; def $0initialize; end
          def self.hatch = new; end
                           ^^^
        #- b.rb
        Bee.new; Bee.hatch
        ^^^
    """)


def test_implementations():
    check(
        Navigator.implementations,
        """
        #- a.rb
        module Wings; def $0fly; end; end
        #- b.rb
        class Bee; include Wings; end
        class Drone < Bee; def fly; end; def self.fly; end; end
                               ^^^
        """,
    )
