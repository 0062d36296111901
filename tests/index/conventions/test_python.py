"""pytest's fixtures, dotted strings, and Django."""

import pytest

from tests.index.queries.navigation.fixture import check_definition, check_references

SITE = ".venv/lib/python3.12/site-packages"


def test_a_parameter_uses_the_nearest_fixture():
    check_references("""
        #- tests/conftest.py
        import pytest
        @pytest.fixture
        def $0kiln(): ...
        #- tests/glaze/conftest.py
        import pytest
        @pytest.fixture(scope="module")
        def kiln(kiln): ...
        #        ^^^^
        #- tests/glaze/test_dip.py
        def test_dip(kiln): ...
        #- tests/test_fire.py
        import pytest
        def test_fire(kiln, other): ...
        #             ^^^^
        def helper(kiln): ...
        def test_default(kiln=1): ...
        @pytest.mark.parametrize("size, kiln", [(1, 2)])
        def test_given(size, kiln): ...
        @pytest.mark.parametrize(("size", "kiln"), [(1, 2)])
        def test_listed(size, kiln): ...
        @pytest.mark.usefixtures("kiln")
        #                         ^^^^
        class TestOwn:
            pass
        class Base:
            @pytest.fixture
            def kiln(self): ...
        class TestHeir(Base):
            def test_it(self, kiln): ...
    """)


@pytest.mark.parametrize(
    "conftest", ["from helpers.ovens import *", "from helpers.ovens import kiln", 'pytest_plugins = ["helpers.ovens"]']
)
def test_a_fixture_gives_its_type_from_wherever_pytest_finds_it(conftest):
    check_references(f"""
        #- helpers/ovens.py
        import pytest
        class Kiln:
            def $0fire(self): ...
        @pytest.fixture
        def kiln():
            yield Kiln()
        #- conftest.py
        {conftest}
        @pytest.fixture(name="hot")
        async def _hot(kiln):
            return kiln
        #- test_fire.py
        def test_fire(kiln, hot):
            kiln.fire(), hot.fire()
        #        ^^^^        ^^^^
    """)


def test_an_installed_plugins_fixture_is_found():
    check_definition(f"""
        #- {SITE}/pytest_spy-1.dist-info/entry_points.txt
        [pytest11]
        spy = pytest_spy
        #- {SITE}/pytest_spy.py
        import pytest
        class Spy:
            def watch(self): ...
            #   ^^^^^
        def _spy():
            yield Spy()
        spy = pytest.fixture()(_spy)
        #- test_a.py
        def test_a(spy):
            spy.$0watch()
    """)


def test_a_dotted_string_uses_what_it_leads_to():
    check_references("""
        #- ferry/__init__.py
        #- ferry/tides.py
        class Gauge:
            def $0read(self): ...
        #- ferry/winds.py
        from .tides import Gauge
        #- test_a.py
        patch("ferry.tides.Gauge.read"), patch('ferry.winds.Gauge.read')
        #                        ^^^^                             ^^^^
        "ferry.tides.Gauge.read.delay", "ferry.tides.read", "see ferry.tides.Gauge.read"
        #                  ^^^^
        # "ferry.tides.Gauge.read"
        setup(entry_points=["gauge = ferry.tides:Gauge.read"])
        #                                              ^^^^
        #- pyproject.toml
        [project.scripts]
        gauge = "ferry.tides:Gauge.read"  # "ferry.tides:Gauge.read"
        #                          ^^^^
        #- tasks.yaml
        steps:
          - ferry.tides.Gauge.read
        #                     ^^^^
    """)


def test_a_files_name_is_no_path():
    check_references("""
        #- config.py
        $0yaml = 1
        #- main.py
        open("config.yaml")
    """)


MODELS = """
        #- shop/models.py
        from django.conf import settings
        from django.db import models
        class Open(models.QuerySet):
            def late(self):
                return self.filter(late=True)
        class Loan(models.Model):
            card = models.ForeignKey("people.Card", related_name="loans")
            renews = models.OneToOneField("self")
            holder = models.ForeignKey(settings.AUTH_USER_MODEL, related_name="+")
            def renew(self): ...
            #   ^^^^^
        class Fine(Loan):
            unpaid = Open.as_manager()
            loan = models.ForeignKey(Loan)
            others = models.ManyToManyField(to="Loan")
        #- people/models.py
        from django.db import models
        class Card(models.Model):
            def renew(self): ...
        #- site/settings.py
        AUTH_USER_MODEL = "shop.Loan"
        #- views.py
        from django.shortcuts import get_object_or_404
        from people.models import Card
        from shop.models import Fine, Loan
        Loan.objects.filter(a=1).order_by("a").first().$0renew()
        for loan in Loan.objects.all()[:3]:
            loan.$0renew()
        list(Fine.unpaid.late().exclude(a=1))[0].$0renew()
        Fine.objects.get_or_create(a=1)[0].loan.renews.$0renew()
        get_object_or_404(Fine, pk=1).others.get().holder.$0renew()
        Loan().card.loans.last().fine_set.get().$0renew()
"""
DJANGO = f"""
        #- {SITE}/django/__init__.py
        #- {SITE}/django/shortcuts.py
        def get_object_or_404(klass, **named): ...
        #- {SITE}/django/db/models/__init__.py
        from django.db.models.query import QuerySet
        class Model: ...
        class ForeignKey: ...
        #- {SITE}/django/db/models/query.py
        class QuerySet:
            def filter(self, **named):
                return self.__class__()
"""


@pytest.mark.parametrize("installed", ["", DJANGO])
def test_managers_and_relations_give_their_models(installed):
    check_definition(installed + MODELS)


def test_a_managers_method_is_the_installed_query_sets():
    check_definition(
        DJANGO.replace("**named):\n", "**named):\n            #   ^^^^^^\n")
        + """
        #- models.py
        from django.db import models
        class Loan(models.Model): ...
        Loan.objects.$0filter().$0filter()
    """
    )


def test_another_librarys_model_has_no_manager():
    check_references("""
        #- models.py
        from peewee import Model
        class Loan(Model):
            def $0renew(self): ...
        Loan.objects.get().renew()
        #                  ~~~~~
    """)


def test_settings_are_the_projects():
    check_references("""
        #- site/manage.py
        os.environ.setdefault("DJANGO_SETTINGS_MODULE", "conf")
        #- site/conf.py
        from base import *
        #- site/base.py
        $0LIMIT = 3
        #- site/views.py
        from django.conf import settings
        settings.LIMIT
        #        ^^^^^
        override_settings(LIMIT=4)
        #                 ^^^^^
        #- site/other.py
        from elsewhere import settings
        settings.LIMIT
    """)
