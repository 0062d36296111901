import pytest

from tests.index.languages.checks import empty, targets


@pytest.mark.parametrize(
    ("statement", "reached"),
    [
        ("require_relative 'comb'; require_relative '../hive.rb'", ["lib/hive/comb.rb", "lib/hive.rb"]),
        ("require_relative 'gone'; require_relative '../../../far'", ["unresolved", "outside"]),
        ("require 'hive/comb'; require 'json'; require 'hive/fast.so'", ["lib/hive/comb.rb", "external", "external"]),
        ("module Hive; autoload :Comb, 'hive/comb'; end", ["lib/hive/comb.rb"]),
        ('Hive.autoload(:Comb, "#{__dir__}/comb")', ["lib/hive/comb.rb"]),
        ("require File.expand_path('../comb', __FILE__)", ["lib/hive/comb.rb"]),
        ("TOP = File.join(File.dirname(__FILE__), '..'); require TOP + '/hive'", ["lib/hive.rb"]),
        ("require './tools/smoke'; load 'tools/jobs.rake'", ["tools/smoke.rb", "tools/jobs.rake"]),
        ("require 'smoke'", ["external"]),
        ("$:.unshift File.expand_path('../../tools', __dir__); require 'smoke'", ["tools/smoke.rb"]),
        ("require 'helper'", ["external"]),
        ("require name; require \"hive/#{name}\"; YAML.load 'lib/hive.rb'", []),
    ],
)
def test_requires(root, statement, reached):
    others = empty("lib/hive.rb lib/hive/comb.rb lib/hive/json.rb tools/smoke.rb tools/jobs.rake test/helper.rb")
    assert targets(root, "lib/hive/keeper.rb", {"lib/hive/keeper.rb": statement, **others}) == reached


def test_a_test_sees_its_own_folder_and_the_other_gems(root):
    files = {
        "one/spec/unit/a_spec.rb": "require 'helper'; require 'one'; require 'two'; require 'old'; require 'loose'",
        "one/one.gemspec": "Gem::Specification.new { |s| s.require_paths = %w[src ext] }",
        "two/two.gemspec": "Gem::Specification.new { |s|\n  # s.require_paths = ['old']\n}",
        **empty("one/spec/helper.rb two/spec/helper.rb one/src/one.rb two/lib/two.rb two/old/old.rb x/lib/loose.rb"),
    }
    reached = ["one/spec/helper.rb", "one/src/one.rb", "two/lib/two.rb", "external", "external"]
    assert targets(root, "one/spec/unit/a_spec.rb", files) == reached
