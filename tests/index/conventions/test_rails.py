import pytest

from tests.index.queries.navigation.fixture import check_definition, check_references

GEMFILE = """
    #- Gemfile
    gem "rails"
"""
MODELS = """
    #- app/models/singer.rb
    class Singer < ApplicationRecord
      scope :tenors, -> { where(voice: 2) }
      def sing; end
      #   ^^^^
    end
    #- app/models/company.rb
    class Company < ActiveRecord::Base
      belongs_to :singer
      has_many :singers
      has_one :lead, class_name: "::Singer"
      has_many :guests, through: :visits, source: :singer
    end
    #- app/models/tour.rb
    class Tour < ApplicationRecord
      has_and_belongs_to_many :companies
    end
    #- app/jobs/job.rb
"""
WAYS_TO_A_SINGER = [
    "Company.new.singer.$0sing",
    "Company.find(1).lead.$0sing",
    "Company.new.build_singer.$0sing",
    "Company.first.guests.last.$0sing",
    "Tour.find_by!(id: 1).companies.first.singers.tenors.where(a: 1).take.$0sing",
    "Singer.order(:name).tenors.each { |one| one.$0sing }",
]


@pytest.mark.parametrize("way", WAYS_TO_A_SINGER)
def test_associations_and_relations_give_their_model(way):
    check_definition(f"{GEMFILE}{MODELS}    {way}")


def test_without_the_gem_the_macros_declare_nothing():
    check_definition(MODELS.replace("^", "") + "    Singer.$0tenors; Company.new.$0singer.$0sing; Singer.first.$0sing")


def test_generated_methods_lead_to_their_macro():
    check_definition(f"""{GEMFILE}
    #- choir.rb
    class Choir < ApplicationRecord
      has_many :$0singers
      #         ^^^^^^^
      def refill = self.$0singers = $0singers + $0singer_ids
    end
    """)


def test_a_def_overrides_a_generated_method():
    check_definition(f"""{GEMFILE}
    #- choir.rb
    class Choir < ApplicationRecord
      has_many :singers
      def singers; end
      #   ^^^^^^^
    end
    Choir.new.$0singers
    """)


def test_uses_of_a_scope_also_from_a_concern():
    check_references(f"""{GEMFILE}
    #- touring.rb
    module Touring
      included do
        scope :$0away, -> {{ where(away: true) }}
      end
    end
    #- choir.rb
    class Choir < ApplicationRecord
      include Touring
      scope :named, -> {{ away }}
      #                  ^^^^
    end
    Choir.where(size: 2).away
    #                    ^^^^
    """)


def test_a_concerns_scope_gives_the_model_that_includes_it():
    check_definition(f"""{GEMFILE}
    #- choir.rb
    module Touring
      included {{ scope :away, -> {{ all }} }}
    end
    class Choir < ApplicationRecord
      include Touring
      def sing; end
      #   ^^^^
    end
    Choir.away.first.$0sing
    """)


def test_a_class_name_is_a_use_of_the_class():
    check_references(f"""{GEMFILE}
    #- singer.rb
    class $0Singer; end
    #- choir.rb
    class Choir < ApplicationRecord
      has_one :lead, class_name: "Singer"
      #                           ^^^^^^
    end
    """)
